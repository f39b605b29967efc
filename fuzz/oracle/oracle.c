#include "fuzz/oracle/oracle.h"

#include "core/llvm/cfg.h"
#include "core/llvm/dialect.h"
#include "core/llvm/names.h"
#include "core/support/clock.h"
#include "core/support/file.h"

#include <glib/gstdio.h>
#include <malloc.h>

enum { CONTEXT_USES = 500 };
// Triage gives a compiler all of its time before it calls that a hang.
static const double suspicious_share_of_timeout = 0.25, checker_grace_seconds = 3;

void oracle_init(Oracle *oracle, const Job *job, Board *board, unsigned slot) {
    // Each large block would first merge all the small ones that the last program freed.
    mallopt(M_MXFAST, 0);
    *oracle = (Oracle){.job = job, .board = board, .slot = &board->slots[slot]};
}

void oracle_clear(Oracle *oracle) {
    g_clear_pointer(&oracle->context, LLVMContextDispose);
    g_clear_pointer(&oracle->failure, g_free);
    VEC_FREE(oracle->features);
}

LLVMContextRef oracle_context(Oracle *oracle) {
    if (oracle->context_uses++ % CONTEXT_USES == 0) {
        g_clear_pointer(&oracle->context, LLVMContextDispose);
        oracle->context = LLVMContextCreate();
    }
    return oracle->context;
}

static bool is_supervised(const Oracle *oracle) {
    return oracle->board->folder[0];
}

// By hand, the engine's own limit finds hangs.
static void enter_stage(Oracle *oracle, Stage stage, double seconds) {
    oracle->slot->stage = stage;
    if (is_supervised(oracle))
        trial_limit_time(seconds);
}

static void begin(Oracle *oracle, Program program, uint64_t seed) {
    Suspect *current = &oracle->slot->current;
    current->seed = seed;
    current->difference = DIFFERENCE_NONE;
    current->by_solver = false;
    current->size = program.size <= sizeof current->text ? program.size : 0;
    memcpy(current->text, program.text, current->size);
    oracle->features.count = 0;
    oracle->fault = FAULT_NONE;
    g_clear_pointer(&oracle->failure, g_free);
}

static void report(Oracle *oracle, Fault fault, const char *failure) {
    if (oracle->fault)
        return;
    oracle->slot->current.fault = oracle->fault = fault;
    oracle->failure = g_strdup(failure);
    slot_post(oracle->slot, &oracle->slot->current);
}

// The corpus gains a program that shows a new feature, and loses a replayed one that shows none.
static void update_corpus(Oracle *oracle, Program program) {
    Board *board = oracle->board;
    unsigned fresh = 0;
    VEC_EACH (feature, oracle->features)
        fresh += !board->features[*feature] && !atomic_exchange(&board->features[*feature], true);
    board->feature_count += fresh;
    if (!is_supervised(oracle) || (!fresh && !oracle->slot->replaying))
        return;
    uint64_t hash = hash_text(program.text, program.size);
    bool was_replayed = hash == oracle->slot->replaying;
    g_autofree char *path =
        g_strdup_printf("%s/corpus/%016" G_GINT64_MODIFIER "x.ll", board->folder, hash);
    g_autoptr(GError) error = NULL;
    if (was_replayed)
        oracle->slot->replaying = 0;
    if (!fresh && was_replayed)
        g_unlink(path);
    if (fresh && !g_file_test(path, G_FILE_TEST_EXISTS) &&
        !file_write(path, program.text, (gssize)program.size, &error))
        g_strlcpy(oracle->slot->fatal, error->message, sizeof oracle->slot->fatal);
}

static bool solver_has_time(const Oracle *oracle) {
    const Counts *counts = &oracle->slot->counts;
    return 100 * counts->solver_seconds < oracle->job->solver_share * counts->busy_seconds;
}

static void decide(Oracle *oracle, const Compiled *compiled, LLVMValueRef function,
                   const Subject *given, CheckResult *result) {
    Slot *slot = oracle->slot;
    Subject subject = *given;
    bool solves = oracle->job->solver_share == 100 || subject.hazards || solver_has_time(oracle);
    subject.check.steps = solves ? STEPS_ALL & ~STEP_SAME_TEXT : STEP_EXECUTE;
    // Where the wave size is open, programs take turns.
    if (compiled->target && !solves && !lower_wave_size(function, subject.toolchain.cpu))
        subject.check.wave_size = subject.check.seed & 1 ? 32 : 64;
    // Some kinds of input come only in the later rounds.
    subject.check.first_round = subject.check.seed % 3 == 0 ? 2 : 0;
    slot->current.by_solver = solves;
    double started = clock_now();
    // Charged in advance, in case the solver overruns and the process is killed.
    slot->counts.solver_seconds += solves ? checker_grace_seconds : 0;
    trial_check(compiled, function, &subject, result);
    slot->counts.solver_seconds += solves ? clock_now() - started - checker_grace_seconds : 0;
    slot->counts.solved += solves;
    slot->counts.verdicts[result->verdict]++;
    slot->counts.undefined += result->verdict == VERDICT_UNKNOWN && !result->runs;
    if (result->verdict == VERDICT_UNKNOWN || result->verdict == VERDICT_UNSUPPORTED)
        slot_count_reason(slot, result->reason ? result->reason : "");
}

// Tells whether the compiler changed it.
static bool judge_function(Oracle *oracle, const Compiled *compiled, LLVMValueRef function,
                           const Subject *subject) {
    const char *name = value_name(function);
    LLVMValueRef target = compiled->target ? LLVMGetNamedFunction(compiled->target, name) : NULL;
    if (target && LLVMIsDeclaration(target))
        target = NULL;
    if (target && !subject->hazards && same_function(function, target))
        return false;
    g_auto(CheckResult) result = {0};
    decide(oracle, compiled, function, subject, &result);
    oracle->slot->current.difference = result.difference;
    if (result.verdict == VERDICT_WRONG || result.verdict == VERDICT_HAZARD)
        report(oracle, result.verdict == VERDICT_WRONG ? FAULT_WRONG : FAULT_HAZARD, result.reason);
    // A program that cannot be run, or is never defined, is not worth breeding from.
    if (result.verdict == VERDICT_UNSUPPORTED ||
        (result.verdict == VERDICT_UNKNOWN && !result.runs))
        return true;
    features_of_shape(function, &oracle->features);
    if (target)
        features_of_rewrite(function, target, &oracle->features);
    else if (compiled->assembly_text)
        features_of_assembly(compiled->assembly_text, name, &oracle->features);
    return true;
}

void oracle_judge(Oracle *oracle, const Compiled *compiled, const Subject *subject, Program program,
                  const char *suffix) {
    begin(oracle, program, subject->check.seed);
    enter_stage(oracle, STAGE_CHECK, subject->check.timeout + checker_grace_seconds);
    bool changed = false, has_function = false;
    g_auto(ValueList) functions = module_definitions(compiled->source);
    VEC_EACH (function, functions) {
        if (!g_str_has_suffix(value_name(*function), suffix))
            continue;
        has_function = true;
        changed |= judge_function(oracle, compiled, *function, subject);
    }
    enter_stage(oracle, STAGE_IDLE, 0);
    oracle->slot->counts.programs += has_function;
    oracle->slot->counts.changed += changed;
    if (oracle->fault)
        oracle->features.count = 0;
    update_corpus(oracle, program);
}

static void handle_error(Oracle *oracle, const GError *error) {
    Slot *slot = oracle->slot;
    enter_stage(oracle, STAGE_IDLE, 0);
    slot->counts.programs++;
    if (fault_of_error(error) != FAULT_REJECTED) {
        report(oracle, fault_of_error(error), error->message);
        return;
    }
    oracle->fault = FAULT_REJECTED;
    slot->counts.rejected++;
    g_strlcpy(slot->rejection, error->message, sizeof slot->rejection);
}

void oracle_test(Oracle *oracle, Program program) {
    Slot *slot = oracle->slot;
    slot_recover(slot);
    double started = clock_now();
    uint64_t hash = hash_text(program.text, program.size);
    // An engine that runs one input several times over has not tested several programs.
    bool repeats = hash == oracle->last_hash;
    Counts before = slot->counts;
    oracle->last_hash = hash;
    g_auto(Variant) variant = job_variant(oracle->job, hash);
    variant.subject.check.seed = hash;
    begin(oracle, program, hash);

    g_autoptr(GString) text = g_string_new_len(program.text, (gssize)program.size);
    dialect_restrict(text, variant.subject.llvm_version);
    g_auto(Compiled) compiled = {0};
    g_autoptr(GError) error = NULL;
    LLVMContextRef context = oracle_context(oracle);
    enter_stage(oracle, STAGE_COMPILE, suspicious_share_of_timeout * oracle->job->compiler_timeout);
    if (trial_compile(context, text->str, text->len, &variant.subject, &compiled, &error))
        oracle_judge(oracle, &compiled, &variant.subject, program, "");
    else
        handle_error(oracle, error);
    if (repeats)
        slot->counts = before;
    slot->counts.compiler_seconds += compiled.compiler_seconds;
    slot->counts.busy_seconds += clock_now() - started;
}
