// Links many programs into one module for an external compiler. If that fails on the module, each
// half is tried, down to the program at fault.
#include "fuzz/oracle/oracle.h"

#include "core/llvm/dialect.h"
#include "core/support/clock.h"
#include "fuzz/triage/queue.h"
#include "validator/reduce/batch.h"

// A batch that takes this many times longer than the last is halved, so that a hang is soon pinned
// on its program. Only that one gets all of the compiler's time.
static const double patience_factor = 10, least_patience = 1;

typedef struct {
    Oracle *oracle;
    Subject subject; // the same for every half, or the failure would not come again
    char *entry;     // of the batch in the queue, until a smaller failure takes its place
    int claim;
} Group;

static char *link_programs(LLVMContextRef context, const Program *programs, unsigned count) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(texts, g_strndup(programs[i].text, programs[i].size));
    return batch_link(context, (const char *const *)texts->pdata, count);
}

static void let_go(Group *group) {
    if (group->entry)
        queue_release(group->claim);
    g_clear_pointer(&group->entry, g_free);
}

static void withdraw(Group *group) {
    if (group->entry) {
        queue_remove(group->oracle->board->root, group->entry);
        group->oracle->slot->counts.failures--;
    }
    let_go(group);
}

// The run may end before the halving does, and the fault may need several of the programs.
static void queue_whole(Group *group, const char *text, const GError *error) {
    Fault fault = fault_of_error(error);
    if (group->entry || (fault != FAULT_CRASH && fault != FAULT_INVALID_IR))
        return;
    group->entry = oracle_queue(group->oracle, text, &group->subject,
                                &(TrialResult){fault, .message = error->message}, true);
    if (group->entry && (group->claim = queue_claim(group->entry)) < 0)
        g_clear_pointer(&group->entry, g_free);
}

static bool test_together(Group *group, const Program *programs, unsigned count) {
    Oracle *oracle = group->oracle;
    double started = clock_now();
    LLVMContextRef context = oracle_context(oracle);
    g_autofree char *linked = link_programs(context, programs, count);
    if (!linked)
        return false;
    g_autoptr(GString) text = g_string_new(linked);
    Subject subject = group->subject;
    dialect_restrict(text, subject.llvm_version);
    if (oracle->batch_seconds)
        subject.toolchain.timeout = MIN(subject.toolchain.timeout,
                                        least_patience + patience_factor * oracle->batch_seconds);
    g_auto(Compiled) compiled = {0};
    g_autoptr(GError) error = NULL;
    // A part of the pipeline may run in this process.
    oracle->slot->batch.is_compiling = true;
    trial_limit_time(oracle->job->compiler_timeout);
    bool done = trial_compile(context, text->str, text->len, &subject, &compiled, &error);
    trial_limit_time(0);
    oracle->slot->batch.is_compiling = false;
    if (done) {
        oracle->batch_seconds = compiled.compiler_seconds;
    } else {
        oracle->slot->batch.is_halving = true;
        queue_whole(group, linked, error);
    }
    Counts *counts = &oracle->slot->counts;
    counts->compiler_seconds += compiled.compiler_seconds;
    for (unsigned i = 0; i <= count; i++) {
        counts->busy_seconds += clock_now() - started;
        started = clock_now();
        if (done && i < count)
            oracle_judge(oracle, &compiled, &group->subject, programs[i], (int)i);
    }
    return done;
}

// Tells whether the compiler got through.
static bool test_group(Group *group, const Program *programs, unsigned count) {
    Oracle *oracle = group->oracle;
    if (count == 1) {
        oracle_test_with(oracle, programs[0], group->subject.check.seed);
        if (oracle->fault == FAULT_CRASH || oracle->fault == FAULT_INVALID_IR)
            withdraw(group);
        return oracle->fault == FAULT_NONE || oracle->fault == FAULT_WRONG;
    }
    if (test_together(group, programs, count))
        return true;
    test_group(group, programs, count / 2);
    test_group(group, programs + count / 2, count - count / 2);
    return false;
}

static bool test_for_one_target(Oracle *oracle, const Program *programs, unsigned count) {
    uint64_t seed = label_of(programs[0]).seed;
    g_auto(Variant) variant = job_variant(oracle->job, seed);
    variant.subject.check.seed = seed;
    Group group = {oracle, variant.subject, NULL, -1};
    bool got_through = test_group(&group, programs, count);
    oracle->slot->batch.is_halving = false;
    let_go(&group);
    return got_through;
}

// Of the variant and the lines that name the target, which programs in one module must share.
static uint64_t target_hash(const Job *job, Program program) {
    g_auto(Variant) variant = job_variant(job, label_of(program).seed);
    const char *start = g_strstr_len(program.text, (gssize)program.size, "target ");
    const char *end =
        start ? g_strstr_len(start, program.text + program.size - start, "\n\n") : NULL;
    return variant_hash(&variant) ^ (end ? hash_text(start, end - start) : 0);
}

unsigned oracle_test_batch(Oracle *oracle, const Program *programs, unsigned count) {
    oracle_recover(oracle, NULL);
    g_autofree Program *rest = g_memdup2(programs, count * sizeof *programs);
    g_autofree Program *group = g_new(Program, count);
    unsigned failures = 0;
    while (count) {
        uint64_t target = target_hash(oracle->job, rest[0]);
        unsigned members = 0, others = 0;
        for (unsigned i = 0; i < count; i++)
            if (target_hash(oracle->job, rest[i]) == target)
                group[members++] = rest[i];
            else
                rest[others++] = rest[i];
        failures += !test_for_one_target(oracle, group, members);
        count = others;
    }
    return failures;
}
