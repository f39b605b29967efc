#include "fuzz/oracle/oracle.h"

#include "core/llvm/cfg.h"
#include "core/llvm/dialect.h"
#include "core/llvm/names.h"
#include "core/llvm/tidy.h"
#include "core/support/clock.h"
#include "core/support/file.h"
#include "fuzz/coverage/breakpoints.h"
#include "fuzz/finding/trial.h"
#include "fuzz/triage/queue.h"
#include "fuzz/triage/signature.h"
#include "validator/reduce/batch.h"

#include <glib/gstdio.h>
#include <malloc.h>
#include <signal.h>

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
    current->by_solver = false;
    current->size = program.size <= sizeof current->text ? program.size : 0;
    memcpy(current->text, program.text, current->size);
    oracle->features.count = 0;
    oracle->fault = FAULT_NONE;
    g_clear_pointer(&oracle->failure, g_free);
}

char *oracle_queue(Oracle *oracle, const char *text, const Subject *subject,
                   const TrialResult *trial, bool is_certain) {
    if (!is_supervised(oracle) || oracle->repeats)
        return NULL;
    WorkerSlot *slot = oracle->slot;
    g_autoptr(GString) program = g_string_new(text);
    dialect_restrict(program, subject->llvm_version);
    g_auto(Finding) failure = {0};
    finding_from_trial(program->str, subject, trial, &failure);
    failure.job = g_strdup(oracle->board->name);
    failure.signature = signature_new(failure.kind, subject->llc_args ? "llc" : "opt", "unreduced");
    Sighting sighting = {.seed = subject->check.seed,
                         .time = unix_time(),
                         .by_solver = slot->current.by_solver,
                         .is_certain = is_certain,
                         .in_checker = trial->fault == FAULT_INTERNAL,
                         .by_opt = subject->toolchain.opt,
                         .by_llc = subject->toolchain.llc};
    g_autoptr(GError) error = NULL;
    bool is_new;
    g_autofree char *entry = queue_add(oracle->board->root, &failure, &sighting, &is_new, &error);
    if (!entry)
        g_strlcpy(slot->fatal, error->message, sizeof slot->fatal);
    slot->counts.failures += entry && is_new && !sighting.in_checker;
    return is_new ? g_steal_pointer(&entry) : NULL;
}

// A time limit is broken by a busy machine too.
static void report(Oracle *oracle, Program program, const Subject *subject,
                   const TrialResult *trial) {
    if (oracle->fault)
        return;
    oracle->fault = trial->fault;
    oracle->failure = g_strdup(trial->message ? trial->message : trial->result.reason);
    oracle->slot->counts.timeouts += trial->fault == FAULT_HANG;
    g_autofree char *text = g_strndup(program.text, program.size);
    g_free(oracle_queue(oracle, text, subject, trial, trial->fault != FAULT_HANG));
}

void oracle_recover(Oracle *oracle, const ProcessResult *death) {
    WorkerSlot *slot = oracle->slot;
    Stage stage = atomic_exchange(&slot->stage, STAGE_IDLE);
    if (stage == STAGE_IDLE)
        return;
    bool timed_out = death && (death->end == PROCESS_TIMED_OUT ||
                               (death->end == PROCESS_SIGNALLED && death->code == SIGPROF));
    g_auto(TrialResult) trial = {.fault = stage != STAGE_COMPILE ? FAULT_INTERNAL
                                          : timed_out            ? FAULT_HANG
                                                                 : FAULT_CRASH};
    g_autoptr(GError) last_words = NULL;
    if (death)
        toolchain_fail("the worker", death, &last_words);
    trial.message = g_strdup(last_words ? last_words->message : "the worker died");
    g_auto(Variant) variant = job_variant(oracle->job, slot->current.seed);
    variant.subject.check.seed = slot->current.seed;
    g_autofree char *text = g_strndup(slot->current.text, slot->current.size);
    slot->counts.programs++;
    slot->counts.timeouts += trial.fault == FAULT_HANG;
    if (*text)
        g_free(oracle_queue(oracle, text, &variant.subject, &trial, false));
}

// The corpus gains a program that shows a new feature, and loses a replayed one that shows none.
static void update_corpus(Oracle *oracle, Program program) {
    Board *board = oracle->board;
    unsigned fresh = 0;
    VEC_EACH (feature, oracle->features)
        fresh += !board->features[*feature] && !atomic_exchange(&board->features[*feature], true);
    board->feature_count += fresh;
    fresh += board->is_guided && oracle->features.count ? oracle->new_blocks : 0;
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
    WorkerSlot *slot = oracle->slot;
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

// One program's share of the compiler's output. The assembly of a batch cannot be divided.
static char *output_for(const Compiled *compiled, int index) {
    if (compiled->target)
        return index < 0 ? module_bare_text(compiled->target)
                         : batch_extract(compiled->target, (unsigned)index);
    return index < 0 ? g_strdup(compiled->assembly_text) : NULL;
}

static void report_failure(Oracle *oracle, const Compiled *compiled, const char *name,
                           const Subject *subject, Program program, int index,
                           const CheckResult *result) {
    if (result->verdict != VERDICT_WRONG && result->verdict != VERDICT_HAZARD)
        return;
    g_autofree char *after = output_for(compiled, index);
    report(oracle, program, subject,
           &(TrialResult){result->verdict == VERDICT_WRONG ? FAULT_WRONG : FAULT_HAZARD,
                          .function = index < 0 ? (char *)name : NULL, .after = after,
                          .result = *result});
}

// Tells whether the compiler changed it.
static bool judge_function(Oracle *oracle, const Compiled *compiled, LLVMValueRef function,
                           const Subject *subject, Program program, int index) {
    const char *name = value_name(function);
    LLVMValueRef target = compiled->target ? LLVMGetNamedFunction(compiled->target, name) : NULL;
    if (target && LLVMIsDeclaration(target))
        target = NULL;
    if (target && !subject->hazards && same_function(function, target))
        return false;
    g_auto(CheckResult) result = {0};
    decide(oracle, compiled, function, subject, &result);
    report_failure(oracle, compiled, name, subject, program, index, &result);
    // A frequent hazard must not keep the code's values from being compared.
    if (result.verdict == VERDICT_HAZARD && compiled->assembly) {
        Subject untimed = *subject;
        untimed.check.skips_timing = true;
        untimed.check.steps = STEP_EXECUTE;
        oracle->slot->current.by_solver = false;
        check_result_clear(&result);
        trial_check(compiled, function, &untimed, &result);
        report_failure(oracle, compiled, name, &untimed, program, index, &result);
    }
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
                  int index) {
    begin(oracle, program, subject->check.seed);
    enter_stage(oracle, STAGE_CHECK, subject->check.timeout + checker_grace_seconds);
    bool changed = false, has_function = false;
    g_auto(ValueList) functions = module_definitions(compiled->source);
    VEC_EACH (function, functions) {
        if (index >= 0 && batch_index(value_name(*function)) != index)
            continue;
        has_function = true;
        changed |= judge_function(oracle, compiled, *function, subject, program, index);
    }
    enter_stage(oracle, STAGE_IDLE, 0);
    oracle->slot->counts.programs += has_function;
    oracle->slot->counts.changed += changed;
    if (oracle->fault)
        oracle->features.count = 0;
    update_corpus(oracle, program);
}

static void handle_error(Oracle *oracle, Program program, const Subject *subject,
                         const GError *error) {
    WorkerSlot *slot = oracle->slot;
    enter_stage(oracle, STAGE_IDLE, 0);
    slot->counts.programs++;
    if (fault_of_error(error) != FAULT_REJECTED) {
        report(oracle, program, subject,
               &(TrialResult){fault_of_error(error), .message = error->message});
        return;
    }
    oracle->fault = FAULT_REJECTED;
    slot->counts.rejected++;
    g_strlcpy(slot->rejection, error->message, sizeof slot->rejection);
}

static void note_yield(Oracle *oracle, Program program, const Variant *variant, double seconds) {
    Board *board = oracle->board;
    yield_add(&board->origins[label_of(program).origin], oracle->new_blocks, seconds);
    yield_add(&board->variants[variant_hash(variant) % VARIANT_SPACE], oracle->new_blocks, seconds);
}

void oracle_test_with(Oracle *oracle, Program program, uint64_t seed) {
    WorkerSlot *slot = oracle->slot;
    double started = clock_now();
    Counts before = slot->counts;
    g_auto(Variant) variant = job_variant(oracle->job, seed);
    variant.subject.check.seed = seed;
    begin(oracle, program, seed);

    g_autoptr(GString) text = g_string_new_len(program.text, (gssize)program.size);
    dialect_restrict(text, variant.subject.llvm_version);
    g_auto(Compiled) compiled = {0};
    g_autoptr(GError) error = NULL;
    LLVMContextRef context = oracle_context(oracle);
    if (oracle->board->counts_blocks)
        breakpoints_set(&oracle->board->blocks);
    enter_stage(oracle, STAGE_COMPILE, suspicious_share_of_timeout * oracle->job->compiler_timeout);
    breakpoints_begin();
    bool is_compiled =
        trial_compile(context, text->str, text->len, &variant.subject, &compiled, &error);
    Discovery discovery = breakpoints_end();
    oracle->new_blocks = discovery.blocks;
    compiled.compiler_seconds = MAX(compiled.compiler_seconds - discovery.seconds, 0);
    if (is_compiled)
        oracle_judge(oracle, &compiled, &variant.subject, program, -1);
    else
        handle_error(oracle, program, &variant.subject, error);
    if (oracle->repeats)
        slot->counts = before;
    else
        note_yield(oracle, program, &variant,
                   clock_now() - started - discovery.seconds -
                       (slot->counts.solver_seconds - before.solver_seconds));
    slot->counts.compiler_seconds += compiled.compiler_seconds;
    slot->counts.busy_seconds += clock_now() - started;
}

static unsigned number_discovery(const Oracle *oracle, uint64_t hash) {
    Board *board = oracle->board;
    size_t at = hash % G_N_ELEMENTS(board->discoveries);
    bool is_known = board->discoveries[at].hash == hash >> 32;
    if (!oracle->features.count || (!is_known && !oracle->new_blocks))
        return 0;
    if (!is_known) {
        board->discoveries[at].hash = hash >> 32;
        board->discoveries[at].number = ++board->discovery_count;
    }
    return board->discoveries[at].number;
}

void oracle_test(Oracle *oracle, Program program) {
    oracle_recover(oracle, NULL);
    uint64_t hash = hash_text(program.text, program.size);
    // An engine that runs one input several times over has not tested several programs.
    oracle->repeats = hash == oracle->last_hash;
    oracle->last_hash = hash;
    oracle_test_with(oracle, program, label_of(program).seed);
    oracle->discovery = number_discovery(oracle, hash);
    oracle->repeats = false;
}
