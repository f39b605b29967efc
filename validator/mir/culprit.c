#include "validator/mir/culprit.h"

#include "core/gcn/mir/translate.h"
#include "core/llvm/inspect.h"
#include "validator/mir/diff.h"
#include "validator/mir/history.h"

#include <string.h>

typedef enum { STAGE_RIGHT, STAGE_WRONG, STAGE_UNDECIDED } StageVerdict;

typedef struct {
    LLVMValueRef source;
    CheckOptions replay;
    MachineCompiler *compile;
    void *context;
    MirLog log;
    bool inverts_garbage;
    json_t *witness; // if another than the given one
} Inquiry;

static StageVerdict judge(Inquiry *inquiry, const MachineDump *dump, unsigned steps) {
    g_autoptr(Assembly) mir = mir_log_assembly(&inquiry->log, dump, inquiry->replay.cpu, NULL);
    g_auto(CheckResult) result = {0};
    CheckOptions options = inquiry->replay;
    options.steps = steps;
    if (mir && inquiry->inverts_garbage)
        mir_invert_garbage(mir);
    if (!mir || !check_machine(inquiry->source, mir, &options, &result, NULL))
        return STAGE_UNDECIDED;
    if (result.verdict != VERDICT_WRONG)
        return result.runs ? STAGE_RIGHT : STAGE_UNDECIDED;
    if (steps)
        inquiry->replay.witness = inquiry->witness = json_incref(result.witness);
    return STAGE_WRONG;
}

// Whether a difference shows only for some contents of a register that MIR calls undefined. Then
// the same inputs with other contents are the same witness.
static StageVerdict judge_with_other_garbage(Inquiry *inquiry, const MachineDump *dump) {
    inquiry->inverts_garbage ^= true;
    bool is_wrong = judge(inquiry, dump, 0) == STAGE_WRONG;
    inquiry->inverts_garbage ^= !is_wrong;
    return is_wrong ? STAGE_WRONG : STAGE_RIGHT;
}

// The witness may show a fault only once a later pass has changed what else runs, as when it
// removes the branch around an empty arm. One that shows it here serves as well, if the last stage
// fails on it. Where the calling convention is a guess, a witness may not replay even here.
static StageVerdict judge_by_new_witness(Inquiry *inquiry, const MachineDump *dump,
                                         const MachineDump *last) {
    Inquiry other = *inquiry;
    other.witness = NULL;
    if (judge(&other, dump, STEP_EXECUTE) != STAGE_WRONG ||
        (dump != last && judge(&other, dump, 0) == STAGE_WRONG &&
         judge(&other, last, 0) != STAGE_WRONG &&
         judge_with_other_garbage(&other, last) != STAGE_WRONG)) {
        json_decref(other.witness);
        return STAGE_RIGHT;
    }
    json_decref(inquiry->witness);
    inquiry->replay.witness = inquiry->witness = other.witness;
    return STAGE_WRONG;
}

// It goes back from the end, since a later pass may mend a flag that lies before any relies on it.
// Returns the index of the first wrong stage, or the count. `has_gap` tells that the stage before
// it could not be judged.
static uint32_t find_first_wrong(Inquiry *inquiry, const MirChanges *changes, bool *has_gap) {
    uint32_t first = changes->count;
    *has_gap = !changes->count;
    for (uint32_t i = changes->count; i--;) {
        StageVerdict verdict = judge(inquiry, changes->at[i], 0);
        if (verdict == STAGE_RIGHT)
            verdict = judge_with_other_garbage(inquiry, changes->at[i]);
        if (verdict == STAGE_RIGHT)
            verdict = judge_by_new_witness(inquiry, changes->at[i], VEC_LAST(*changes));
        if (verdict == STAGE_RIGHT)
            break;
        *has_gap = verdict == STAGE_UNDECIDED;
        first = *has_gap ? first : i;
    }
    return first;
}

static const MirFunction *function_in(const Assembly *assembly, const char *name) {
    if (assembly)
        VEC_EACH (function, assembly_mir(assembly)->functions)
            if (g_str_equal((*function)->name, name))
                return *function;
    return NULL;
}

char *mir_describe_change(const char *pass, const Assembly *before, const Assembly *after,
                          const char *function, const json_t *witness, json_t **rewrite) {
    const json_t *lines = json_object_get(json_object_get(witness, "difference"), "mir_lines");
    lines = json_array_size(lines) ? lines : NULL;
    g_auto(MirDiff) diff =
        mir_diff(function_in(before, function), function_in(after, function), lines);
    // The pass may have changed only a callee.
    for (unsigned i = 0; before && after && !diff.text && i < assembly_mir(after)->functions.count;
         i++) {
        const MirFunction *callee = assembly_mir(after)->functions.at[i];
        mir_diff_clear(&diff);
        diff = mir_diff(function_in(before, callee->name), callee, lines);
    }
    if (rewrite)
        *rewrite = before ? g_steal_pointer(&diff.rewrite) : NULL;
    return diff.text ? g_strdup_printf("What %s %s%s:\n%s", pass, before ? "changed" : "made",
                                       lines ? ", as far as the wrong value depends on it" : "",
                                       diff.text)
                     : NULL;
}

// As llc prints it for its own use, or failing that from the dump.
static char *mir_at(const Inquiry *inquiry, const char *side, const MachineDump *pass,
                    const MachineDump *dump) {
    g_autofree char *flag = g_strdup_printf("-stop-%s=%s,%u", side, pass->pass, pass->instance);
    char *text = inquiry->compile(inquiry->context, (const char *[]){flag, NULL});
    char *end = text ? g_strrstr(text, "\n...\n") : NULL;
    if (end) {
        end[strlen("\n...\n")] = '\0';
        return text;
    }
    g_free(text);
    return machine_dumps_as_mir(&inquiry->log.dumps, dump, inquiry->log.headers);
}

static Assembly *read_mir(const Inquiry *inquiry, const char *text) {
    return text ? mir_assembly(text, strlen(text), "MIR", inquiry->replay.cpu, NULL) : NULL;
}

static void describe(const Inquiry *inquiry, const MachineDump *previous,
                     const MachineDump *culprit, MachineBlame *blame) {
    blame->pass = g_strdup(culprit->pass);
    blame->instance = culprit->instance;
    blame->mir_before = previous ? mir_at(inquiry, "before", culprit, previous) : NULL;
    blame->mir_after = mir_at(inquiry, "after", culprit, culprit);
    g_autoptr(Assembly) before = read_mir(inquiry, blame->mir_before);
    g_autoptr(Assembly) after = read_mir(inquiry, blame->mir_after);
    g_auto(CheckResult) result = {0};
    CheckOptions options = inquiry->replay;
    options.steps = 0;
    options.terse = false;
    if (after && inquiry->inverts_garbage)
        mir_invert_garbage(after);
    if (after && check_machine(inquiry->source, after, &options, &result, NULL))
        blame->change = mir_describe_change(blame->pass, before, after, value_name(inquiry->source),
                                            result.witness, &blame->rewrite);
}

bool mir_find_culprit(LLVMValueRef source, const CheckOptions *replay, MachineCompiler *compile,
                      void *context, MachineBlame *blame) {
    Inquiry inquiry = {source, *replay, .compile = compile, .context = context};
    MirChanges changes = {0};
    if (mir_log_record(&inquiry.log, source, compile, context))
        changes = mir_log_changes(&inquiry.log, value_name(source));
    bool has_gap;
    uint32_t first = find_first_wrong(&inquiry, &changes, &has_gap);
    bool has_wrong_stage = first < changes.count;
    if (!has_gap && !has_wrong_stage)
        blame->pass = g_strdup("amdgpu-asm-printer");
    else if (!has_gap)
        describe(&inquiry, first ? changes.at[first - 1] : NULL, changes.at[first], blame);
    VEC_FREE(changes);
    mir_log_clear(&inquiry.log);
    json_decref(inquiry.witness);
    return has_wrong_stage;
}
