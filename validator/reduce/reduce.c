// Narrows a failure to the pass at fault, and then shrinks that pass's input.
#include "validator/reduce/reduce.h"

#include "core/llvm/cfg.h"
#include "core/llvm/compile.h"
#include "core/llvm/dialect.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/tidy.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/machine/machine.h"
#include "validator/reduce/crash.h"
#include "validator/reduce/sandbox.h"
#include "validator/reduce/shrink.h"

static const double default_compiler_timeout = 10;
// A candidate is taken to hang after this long, and this many times what the first trial took.
static const double short_compiler_timeout = 0.5, patience_factor = 10;
enum { CANDIDATE_ROUNDS = 4, FINAL_TRIES = 4 };

typedef struct {
    Sandbox *sandbox;
    Subject subject; // borrows from `out` and `wanted`
    TrialResult wanted;
    char *cause; // what must stay the same, besides the fault
    double first_seconds;
    Reduced *out;
} Reduction;

static char *cause_of(const TrialResult *trial, const Subject *subject) {
    if (trial->fault == FAULT_CRASH || trial->fault == FAULT_INVALID_IR)
        return crash_key(trial->message);
    bool overwrites = trial->fault == FAULT_WRONG && subject->llc_args &&
                      strstr(trial->result.reason, "SGPR overwrite");
    return g_strdup(overwrites ? "SGPR overwrite" : "");
}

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

// If so, its witness is the one to try first from now on.
static bool still_fails(Reduction *r, const char *text, const Subject *subject) {
    g_auto(TrialResult) trial = {0};
    attempt(r, text, subject, &trial);
    g_autofree char *cause = cause_of(&trial, subject);
    if (trial.fault != r->wanted.fault || (*r->cause && !g_str_equal(cause, r->cause)) ||
        plainness(trial.result.difference) < plainness(r->wanted.result.difference))
        return false;
    r->wanted.result.difference = trial.result.difference;
    json_decref(r->wanted.result.witness);
    r->subject.check.witness = r->wanted.result.witness = g_steal_pointer(&trial.result.witness);
    return true;
}

static char *in_dialect(const char *text, const Subject *subject) {
    GString *copy = g_string_new(text);
    dialect_restrict(copy, subject->llvm_version);
    return g_string_free(copy, FALSE);
}

static bool judge(void *context, const char *text) {
    Reduction *r = context;
    g_autofree char *candidate = in_dialect(text, &r->subject);
    return still_fails(r, candidate, &r->subject);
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

static void reduce_passes(Reduction *r, const char *triple) {
    if (!r->out->passes)
        return;
    g_auto(GStrv) steps = pipeline_split(r->out->passes, triple, &r->subject.toolchain, NULL);
    // An llc that starts midway relies on the passes, and fails in other ways without them.
    bool llc_stands_alone = r->out->llc_args && !strstr(r->out->llc_args, "start-");
    if (!steps || !*steps)
        return;
    g_autoptr(GPtrArray) kept = borrow_all(steps);
    if ((kept->len > 1 || r->out->llc_args) && !isolate_one_step(r, steps, llc_stands_alone) &&
        (!r->out->llc_args || llc_stands_alone))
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
        g_autofree char *shrunk = shrink_module(given, r->wanted.function, judge, r);
        g_free(r->out->before);
        r->out->before = in_dialect(shrunk, &r->subject);
        reduce_passes(r, triple);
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

static bool finish_with(Reduction *r, const char *text, const Subject *full) {
    Subject subject = *full;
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
    set_text(&r->out->before, clean);
    return true;
}

typedef struct {
    const Reduction *reduction;
    const char *input; // of llc
} Blame;

static char *compile_for_blame(void *context, const char *const *extra_arguments) {
    const Blame *blame = context;
    const Subject *subject = &blame->reduction->subject;
    g_autofree char *bundled = toolchain_bundled("llc");
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(subject->llc_args, &subject->toolchain, &args, NULL))
        return NULL;
    g_autoptr(GPtrArray) argv = borrow_all(args.all);
    g_ptr_array_insert(argv, 0, subject->toolchain.llc ? (char *)subject->toolchain.llc : bundled);
    for (; *extra_arguments; extra_arguments++)
        g_ptr_array_add(argv, (char *)*extra_arguments);
    g_ptr_array_add(argv, NULL);
    g_autoptr(GString) input = g_string_new(blame->input);
    g_auto(ProcessResult) result = {0};
    if (!process_run((const char *const *)argv->pdata, input,
                     &(ProcessLimits){.timeout = default_compiler_timeout}, &result, NULL) ||
        !process_succeeded(&result))
        return NULL;
    return g_strconcat(result.output->str, result.errors->str, NULL);
}

static void blame_back_end(Reduction *r) {
    Reduced *out = r->out;
    g_auto(LlcArgs) args = {0};
    if (!out->llc_args || out->passes || out->trial.fault != FAULT_WRONG ||
        !llc_args_parse(out->llc_args, &r->subject.toolchain, &args, NULL))
        return;
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module =
        module_parse(context, out->before, strlen(out->before), "", NULL);
    CheckOptions options = r->subject.check;
    options.cpu = args.cpu;
    options.wave_size = args.wave_size ? args.wave_size : options.wave_size;
    out->pass_at_fault =
        machine_blame(LLVMGetNamedFunction(module, out->trial.function), &options,
                      &out->trial.result, compile_for_blame, &(Blame){r, out->before});
}

static bool is_reducible(const TrialResult *trial, GError **error) {
    if (trial->fault == FAULT_NONE)
        return fail_with(error, ERROR_BAD_INPUT, "the program does not fail: nothing to reduce");
    if (trial->fault == FAULT_REJECTED || trial->fault == FAULT_INTERNAL)
        return fail_with(error, ERROR_BAD_INPUT, "%s", trial->message);
    return true;
}

static bool reduce_failure(Reduction *r, const char *triple, GError **error) {
    Reduced *out = r->out;
    Subject full = r->subject;
    r->subject.function = r->wanted.function ? r->wanted.function : full.function;
    r->subject.check.witness = r->wanted.result.witness;
    double patience = r->wanted.fault == FAULT_HANG ? 0 : patience_factor * r->first_seconds;
    r->subject.toolchain.timeout = MIN(full.toolchain.timeout, short_compiler_timeout + patience);
    if (r->wanted.fault != FAULT_HAZARD)
        r->subject.check.steps = STEPS_WITHOUT_SOLVER;
    if (r->wanted.fault != FAULT_WRONG && r->wanted.fault != FAULT_HAZARD)
        r->subject.function = "";
    reduce_passes(r, triple);
    r->subject.check.rounds = MIN(full.check.rounds, CANDIDATE_ROUNDS);
    reduce_llc_args(r);
    g_autofree char *unshrunk = g_strdup(out->before);
    g_autofree char *shrunk = shrink_with_pipeline(r, triple);
    if (out->passes && !out->llc_args)
        out->pass_at_fault = pipeline_pass_name(out->passes);
    reduce_llc_args(r);
    g_autofree char *tidy = text_with_tidy_names(shrunk);
    bool confirmed = finish_with(r, tidy, &full) || finish_with(r, shrunk, &full);
    if (!confirmed && r->wanted.fault == FAULT_CRASH) {
        // It did crash once, and its stack is worth a report.
        trial_result_clear(&out->trial);
        out->trial = (TrialResult){.fault = FAULT_CRASH, .message = g_strdup(r->wanted.message)};
        set_text(&out->before, shrunk);
    } else if (!confirmed && !finish_with(r, unshrunk, &full)) {
        return fail_with(error, ERROR_BAD_INPUT, "the program fails only now and then");
    }
    blame_back_end(r);
    out->instructions_after = text_instruction_count(out->before);
    return true;
}

bool reduce_program(const char *text, const Subject *subject, Reduced *reduced, GError **error) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "<program>", error);
    g_autoptr(Sandbox) sandbox = sandbox_new();
    Reduction r = {.sandbox = sandbox, .subject = *subject, .out = reduced};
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
    r.cause = cause_of(&r.wanted, &r.subject);
    bool done = reduce_failure(&r, target_triple_of(module, subject->toolchain.cpu), error);
    trial_result_clear(&r.wanted);
    g_free(r.cause);
    return done;
}

void reduced_clear(Reduced *reduced) {
    trial_result_clear(&reduced->trial);
    g_free(reduced->before);
    g_free(reduced->passes);
    g_free(reduced->llc_args);
    g_free(reduced->pass_at_fault);
    *reduced = (Reduced){0};
}
