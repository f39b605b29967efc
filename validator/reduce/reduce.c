// Narrows a failure to the pass at fault, and then shrinks that pass's input.
#include "validator/reduce/reduce.h"

#include "core/llvm/cfg.h"
#include "core/llvm/compile.h"
#include "core/llvm/dialect.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/tidy.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/reduce/batch.h"
#include "validator/reduce/blame.h"
#include "validator/reduce/shrink.h"

static const double default_compiler_timeout = 10;
// A candidate is taken to hang after this long, and this many times what the first trial took.
static const double short_compiler_timeout = 0.5, patience_factor = 10;
enum { CANDIDATE_ROUNDS = 4, FINAL_TRIES = 4 };

typedef struct {
    Sandbox *sandbox, *linked;      // for the subject's compilers, and for the baseline
    const ReduceObserver *observer; // from when the pipeline is narrowed
    bool is_called_off;
    Subject subject; // borrows from `out`, `wanted` and `witness`
    Subject full;    // as it was given
    TrialResult wanted;
    json_t *witness; // of the last program that failed, if that is not the first
    double first_seconds;
    Reduced *out;
} Reduction;

// A failure may get plainer to see, never the reverse, which is more often a slip into another bug.
static int plainness(DifferenceKind difference) {
    static const int PLAINNESS[DIFFERENCE_COUNT] = {[DIFFERENCE_POISON] = 1,
                                                    [DIFFERENCE_TERMINATION] = 2,
                                                    [DIFFERENCE_CALLS] = 2,
                                                    [DIFFERENCE_MEMORY] = 3,
                                                    [DIFFERENCE_VALUE] = 3};
    return PLAINNESS[difference];
}

static void attempt(Reduction *r, const char *text, const Subject *subject, TrialResult *trial) {
    r->out->trials++;
    sandbox_try(r->sandbox, text, NULL, subject, trial);
}

static bool is_wanted(const Reduction *r, const TrialResult *trial) {
    return failure_recurs(&r->wanted, trial) &&
           plainness(trial->result.difference) >= plainness(r->wanted.result.difference);
}

// A new bug must not slip into an old one, which would then excuse it.
static bool keeps_baseline(const Reduction *r, const char *text, const Subject *subject,
                           const TrialResult *trial) {
    if (r->out->baseline == BASELINE_FAILS)
        return true;
    Baseline baseline = failure_baseline(r->linked, text, subject, trial);
    return baseline == BASELINE_RIGHT || baseline == r->out->baseline;
}

static void notify(Reduction *r, const char *text, const Subject *subject) {
    Subject advanced = *subject;
    advanced.check.witness = r->subject.check.witness;
    if (r->observer && !r->observer->advanced(r->observer->context, text, &advanced))
        r->is_called_off = true;
}

// If so, its witness is the one to try first from now on.
static bool still_fails(Reduction *r, const char *text, const Subject *subject) {
    if (r->is_called_off)
        return false;
    g_auto(TrialResult) trial = {0};
    attempt(r, text, subject, &trial);
    if (!is_wanted(r, &trial) || !keeps_baseline(r, text, subject, &trial))
        return false;
    json_decref(r->witness);
    r->subject.check.witness = r->witness = g_steal_pointer(&trial.result.witness);
    r->wanted.result.difference = trial.result.difference;
    notify(r, text, subject);
    return true;
}

static char *in_dialect(const char *text, const Subject *subject) {
    GString *copy = g_string_new(text);
    dialect_restrict(copy, subject->llvm_version);
    return g_string_free(copy, FALSE);
}

// Compiles them as one module. Returns the index of the first that is wrong, `count` if none
// fails, or -1 if the compiler fails on the whole.
static int first_wrong_in_batch(Reduction *r, const char *const *texts, unsigned count) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autofree char *linked = batch_link(context, texts, count);
    if (!linked)
        return -1;
    g_autofree char *text = in_dialect(linked, &r->subject);
    g_auto(TrialResult) trial = {0};
    attempt(r, text, &r->subject, &trial);
    return trial.fault == FAULT_NONE ? (int)count
           : trial.function          ? MIN(batch_index(trial.function), (int)count - 1)
                                     : -1;
}

// A candidate that fails in a batch must fail alone too.
static unsigned judge(void *context, const char *const *texts, unsigned count) {
    Reduction *r = context;
    if (count <= 1) {
        g_autofree char *candidate = count ? in_dialect(texts[0], &r->subject) : NULL;
        return candidate && still_fails(r, candidate, &r->subject) ? 0 : count;
    }
    int suspect = first_wrong_in_batch(r, texts, count);
    if (suspect == (int)count)
        return count;
    unsigned first = MAX(suspect, 0), end = suspect < 0 ? count / 2 : first + 1;
    unsigned found = first + judge(r, texts + first, end - first);
    return found < end ? found : end + judge(r, texts + end, count - end);
}

static void set_text(char **field, const char *value) {
    char *copy = g_strdup(value);
    g_free(*field);
    *field = copy;
}

// Adopts this program and pipeline if they still fail.
static bool try_job(Reduction *r, const char *text, const char *passes, const char *llc_args) {
    Subject subject = r->subject;
    subject.passes = passes;
    subject.llc_args = llc_args;
    if (!still_fails(r, text, &subject))
        return false;
    set_text(&r->out->before, text);
    set_text(&r->out->passes, passes);
    set_text(&r->out->llc_args, llc_args);
    r->subject.passes = r->out->passes;
    r->subject.llc_args = r->out->llc_args;
    return true;
}

// Tries each pass, and then llc, alone on what the passes before it made.
static bool isolate_one_step(Reduction *r, GStrv steps, bool llc_stands_alone) {
    g_autofree char *text = g_strdup(r->out->before);
    for (char **step = steps; *step; step++) {
        if (try_job(r, text, *step, NULL))
            return true;
        Subject subject = r->subject;
        subject.passes = *step;
        subject.llc_args = NULL;
        subject.function = "";
        subject.check.terse = false;
        g_auto(TrialResult) trial = {0};
        attempt(r, text, &subject, &trial);
        if (!trial.after)
            return false;
        g_free(text);
        text = in_dialect(trial.after, &subject);
    }
    return llc_stands_alone && try_job(r, text, NULL, r->out->llc_args);
}

// Sets the checks to what the wanted failure needs.
static void aim(Reduction *r) {
    Fault fault = r->wanted.fault;
    double patience = fault == FAULT_HANG ? 0 : patience_factor * r->first_seconds;
    r->subject.function = fault != FAULT_WRONG && fault != FAULT_HAZARD ? "" : r->wanted.function;
    r->subject.check.witness = r->wanted.result.witness;
    bool is_timing = hazard_rule(r->wanted.result.hazards);
    r->subject.check.steps = is_timing               ? STEP_SAME_TEXT
                             : fault == FAULT_HAZARD ? r->full.check.steps
                                                     : STEPS_WITHOUT_SOLVER;
    // A hazard would hide any other failure.
    r->subject.check.skips_timing = r->full.check.skips_timing = !is_timing;
    r->subject.toolchain.timeout =
        MIN(r->full.toolchain.timeout, short_compiler_timeout + patience);
}

// Where no pass alone fails as the pipeline does, one that fails in another way has spoilt the
// input of the rest. Dropping it instead would blame a later pass for input that it never gets.
static bool turn_to_first_faulty_step(Reduction *r, GStrv steps) {
    g_autofree char *text = g_strdup(r->out->before);
    Subject subject = r->full;
    subject.llc_args = NULL;
    subject.check.witness = r->subject.check.witness;
    subject.check.steps = STEPS_WITHOUT_SOLVER;
    subject.check.terse = false;
    g_auto(TrialResult) trial = {0};
    for (char **step = steps; *step && trial.fault == FAULT_NONE; step++) {
        if (trial.after) {
            g_free(text);
            text = in_dialect(trial.after, &subject);
        }
        subject.passes = *step;
        attempt(r, text, &subject, &trial);
    }
    if (trial.fault == FAULT_NONE || trial.fault >= FAULT_REJECTED ||
        !keeps_baseline(r, text, &subject, &trial))
        return false;
    set_text(&r->out->before, text);
    set_text(&r->out->passes, subject.passes);
    g_clear_pointer(&r->out->llc_args, g_free);
    r->subject.passes = r->out->passes;
    r->subject.llc_args = NULL;
    trial_result_clear(&r->wanted);
    r->wanted = trial;
    trial = (TrialResult){0};
    aim(r);
    return true;
}

static char *join_without(GPtrArray *parts, unsigned left_out, const char *separator) {
    GString *joined = g_string_new(NULL);
    for (unsigned i = 0; i < parts->len; i++)
        if (i != left_out)
            g_string_append_printf(joined, "%s%s", joined->len ? separator : "",
                                   (char *)parts->pdata[i]);
    return g_string_free(joined, FALSE);
}

static GPtrArray *borrow_all(GStrv words) {
    GPtrArray *array = g_ptr_array_new();
    for (char **word = words; word && *word; word++)
        g_ptr_array_add(array, *word);
    return array;
}

static void reduce_passes(Reduction *r, const char *triple, bool may_turn) {
    if (!r->out->passes)
        return;
    g_auto(GStrv) steps = pipeline_split(r->out->passes, triple, &r->subject.toolchain, NULL);
    // An llc that starts midway relies on the passes, and fails in other ways without them.
    bool llc_stands_alone = r->out->llc_args && !strstr(r->out->llc_args, "start-");
    if (!steps || !*steps)
        return;
    g_autoptr(GPtrArray) kept = borrow_all(steps);
    if ((kept->len > 1 || r->out->llc_args) && !isolate_one_step(r, steps, llc_stands_alone) &&
        (!r->out->llc_args || llc_stands_alone) &&
        !(may_turn && turn_to_first_faulty_step(r, steps)))
        for (unsigned i = kept->len; i-- && kept->len > 1;) {
            g_autofree char *fewer = join_without(kept, i, ",");
            if (try_job(r, r->out->before, fewer, r->out->llc_args))
                g_ptr_array_remove_index(kept, i);
        }
}

// A pass that seemed needed may only have shown the fault in code that has gone since. Returns the
// last program, not in the subject's dialect.
static char *shrink_with_pipeline(Reduction *r, const char *triple) {
    for (;;) {
        g_autofree char *given = g_strdup(r->out->before), *passes = g_strdup(r->out->passes);
        g_autofree char *shrunk = shrink_module(
            given, r->wanted.function,
            &(ShrinkJudge){judge, r, subject_is_external(&r->subject), &r->is_called_off});
        g_free(r->out->before);
        r->out->before = in_dialect(shrunk, &r->subject);
        if (!r->is_called_off)
            reduce_passes(r, triple, false);
        if (!g_strcmp0(passes, r->out->passes))
            return g_steal_pointer(&shrunk);
    }
}

static void reduce_llc_args(Reduction *r) {
    g_auto(GStrv) words = r->out->llc_args ? g_strsplit(r->out->llc_args, " ", -1) : NULL;
    g_autoptr(GPtrArray) kept = borrow_all(words);
    for (unsigned i = kept->len; i--;) {
        if (!g_regex_match_simple("^--?(O\\d|global-isel|mattr=.*)$", kept->pdata[i], 0, 0))
            continue;
        g_autofree char *fewer = join_without(kept, i, " ");
        if (try_job(r, r->out->before, r->out->passes, fewer))
            g_ptr_array_remove_index(kept, i);
    }
}

static bool finish_with(Reduction *r, const char *text, bool is_last_resort) {
    Subject subject = r->full;
    subject.passes = r->subject.passes;
    subject.llc_args = r->subject.llc_args;
    subject.function = r->subject.function;
    subject.check.witness = r->subject.check.witness;
    subject.check.terse = false;
    g_autofree char *restricted = in_dialect(text, &subject);
    g_autofree char *clean = text_without_clutter(restricted);
    // A crash that reads stale memory does not come every time.
    for (unsigned i = 0; i < FINAL_TRIES && (!i || r->out->trial.fault != r->wanted.fault); i++)
        attempt(r, clean, &subject, &r->out->trial);
    if (r->out->trial.fault != r->wanted.fault ||
        plainness(r->out->trial.result.difference) < plainness(r->wanted.result.difference))
        return false;
    Baseline baseline = failure_baseline(r->linked, clean, &subject, &r->out->trial);
    // The full check may see a fault of the linked LLVM that the quick ones missed.
    if (baseline == BASELINE_FAILS && r->out->baseline != BASELINE_FAILS && !is_last_resort)
        return false;
    r->out->baseline = baseline;
    set_text(&r->out->before, clean);
    return true;
}

static bool is_reducible(const TrialResult *trial, GError **error) {
    if (trial->fault == FAULT_NONE)
        return fail_with(error, ERROR_BAD_INPUT, "the program does not fail: nothing to reduce");
    if (trial->fault == FAULT_REJECTED || trial->fault == FAULT_INTERNAL)
        return fail_with(error, ERROR_BAD_INPUT, "%s", trial->message);
    return true;
}

static bool reduce_failure(Reduction *r, const char *triple, const ReduceObserver *observer,
                           GError **error) {
    Reduced *out = r->out;
    r->full = r->subject;
    aim(r);
    reduce_passes(r, triple, true);
    r->subject.check.rounds = MIN(r->full.check.rounds, CANDIDATE_ROUNDS);
    r->observer = observer;
    notify(r, out->before, &r->subject);
    reduce_llc_args(r);
    g_autofree char *unshrunk = g_strdup(out->before);
    g_autofree char *shrunk = r->is_called_off ? NULL : shrink_with_pipeline(r, triple);
    r->observer = NULL;
    if (r->is_called_off)
        return fail_with(error, ERROR_BAD_INPUT, "the reduction was called off");
    if (out->passes && !out->llc_args)
        out->pass_at_fault = pipeline_pass_name(out->passes);
    reduce_llc_args(r);
    g_autofree char *tidy = text_with_tidy_names(shrunk);
    bool confirmed = finish_with(r, tidy, false) || finish_with(r, shrunk, false);
    if (!confirmed && r->wanted.fault == FAULT_CRASH) {
        // It did crash once, and its stack is worth a report.
        trial_result_clear(&out->trial);
        out->trial = (TrialResult){.fault = FAULT_CRASH, .message = g_strdup(r->wanted.message)};
        set_text(&out->before, shrunk);
    } else if (!confirmed && !finish_with(r, unshrunk, true)) {
        return fail_with(error, ERROR_BAD_INPUT, "the program fails only now and then");
    }
    if (out->llc_args && !out->passes) {
        Subject patient = r->subject;
        patient.toolchain.timeout = MAX(patient.toolchain.timeout, default_compiler_timeout);
        out->blame = blame_back_end(out->before, &patient, &out->trial);
        out->pass_at_fault = g_strdup(out->blame.pass);
    }
    out->instructions_after = text_instruction_count(out->before);
    return true;
}

bool reduce_program(const char *text, const Subject *subject, const ReduceObserver *observer,
                    Reduced *reduced, GError **error) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "<program>", error);
    g_autoptr(Sandbox) sandbox = sandbox_new();
    g_autoptr(Sandbox) linked = sandbox_new();
    Reduction r = {.sandbox = sandbox, .linked = linked, .subject = *subject, .out = reduced};
    if (!module || (!subject->llvm_version && !subject_find_version(&r.subject, error)))
        return false;
    if (r.subject.toolchain.timeout <= 0)
        r.subject.toolchain.timeout = default_compiler_timeout;
    r.subject.check.terse = true;
    *reduced = (Reduced){.before = in_dialect(text, &r.subject),
                         .passes = g_strdup(subject->passes),
                         .llc_args = g_strdup(subject->llc_args),
                         .instructions_before = module_instruction_count(module)};
    double started = clock_now();
    attempt(&r, reduced->before, &r.subject, &r.wanted);
    r.first_seconds = clock_now() - started;
    if (!is_reducible(&r.wanted, error)) {
        reduced->trial = r.wanted;
        return false;
    }
    reduced->did_fail = true;
    reduced->baseline = failure_baseline(linked, reduced->before, &r.subject, &r.wanted);
    bool done =
        reduce_failure(&r, target_triple_of(module, subject->toolchain.cpu), observer, error);
    trial_result_clear(&r.wanted);
    json_decref(r.witness);
    return done;
}

void reduced_clear(Reduced *reduced) {
    trial_result_clear(&reduced->trial);
    g_free(reduced->before);
    g_free(reduced->passes);
    g_free(reduced->llc_args);
    g_free(reduced->pass_at_fault);
    machine_blame_clear(&reduced->blame);
    *reduced = (Reduced){0};
}
