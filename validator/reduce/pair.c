// Shrinks a pair with no pass to run again. An edit of one side alone could make any pair wrong, so
// values are replaced in both sides at once, and one side loses only code that the witness does not
// need. Each candidate's own counterexample must also be one for the given pair.
#include "validator/reduce/reduce.h"

#include "core/llvm/edit.h"
#include "core/llvm/names.h"
#include "core/llvm/tidy.h"
#include "core/support/error.h"
#include "validator/reduce/sandbox.h"
#include "validator/reduce/shrink_edits.h"

enum { SOURCE, TARGET, SIDES };

typedef struct {
    Sandbox *sandbox;
    Subject subject;
    const char *given[SIDES];
    char *texts[SIDES];
    LLVMContextRef context;
    TrialResult wanted;
    unsigned trials;
} PairReduction;

static Fault replay(PairReduction *r, const char *source, const char *target,
                    const json_t *witness) {
    Subject subject = r->subject;
    subject.check.witness = witness;
    subject.check.rounds = 0;
    g_auto(TrialResult) trial = {0};
    r->trials++;
    sandbox_try(r->sandbox, source, target, &subject, &trial);
    return trial.fault;
}

static bool behaves_alike(PairReduction *r, const char *one, const char *other) {
    const json_t *witness = r->wanted.result.witness;
    return replay(r, one, other, witness) == FAULT_NONE &&
           replay(r, other, one, witness) == FAULT_NONE;
}

static bool keeps_the_fault(PairReduction *r, char *const *texts) {
    g_auto(TrialResult) trial = {0};
    r->trials++;
    sandbox_try(r->sandbox, texts[SOURCE], texts[TARGET], &r->subject, &trial);
    if (trial.fault != FAULT_WRONG)
        return replay(r, texts[SOURCE], texts[TARGET], r->wanted.result.witness) == FAULT_WRONG;
    if (trial.result.difference != r->wanted.result.difference ||
        replay(r, r->given[SOURCE], r->given[TARGET], trial.result.witness) != FAULT_WRONG)
        return false;
    json_decref(r->wanted.result.witness);
    r->wanted.result.witness = g_steal_pointer(&trial.result.witness);
    return true;
}

static LLVMValueRef parse_side(const PairReduction *r, unsigned side) {
    LLVMModuleRef module =
        module_parse(r->context, r->texts[side], strlen(r->texts[side]), "", NULL);
    return LLVMGetNamedFunction(module, r->subject.function);
}

// Consumes the functions' modules. `edited` is the one side that an edit touched, or SIDES.
static bool offer(PairReduction *r, LLVMValueRef *functions, unsigned edited) {
    char *texts[SIDES] = {0};
    bool is_new = false, is_valid = true;
    for (unsigned side = 0; side < SIDES; side++) {
        g_autoptr(LLVMModule) module = LLVMGetGlobalParent(functions[side]);
        if (!(is_valid &= module_verify(module, NULL)))
            continue;
        shrink_clean_up(functions[side], true);
        module_drop_unused(module);
        texts[side] = module_bare_text(module);
        is_new |= !g_str_equal(texts[side], r->texts[side]);
    }
    bool accepted = is_valid && is_new &&
                    (edited == SIDES || behaves_alike(r, r->texts[edited], texts[edited])) &&
                    keeps_the_fault(r, texts);
    for (unsigned side = 0; side < SIDES; side++) {
        g_free(accepted ? r->texts[side] : texts[side]);
        r->texts[side] = accepted ? texts[side] : r->texts[side];
    }
    return accepted;
}

static bool are_counterparts(LLVMValueRef one, LLVMValueRef other) {
    if (LLVMGetInstructionOpcode(one) != LLVMGetInstructionOpcode(other) ||
        LLVMTypeOf(one) != LLVMTypeOf(other))
        return false;
    const char *name = value_name(one);
    if (*name)
        return g_str_equal(name, value_name(other));
    g_autofree char *text = value_text(one), *other_text = value_text(other);
    return g_str_equal(text, other_text);
}

static bool edit_counterpart(LLVMValueRef instruction, LLVMValueRef function, ShrinkEdit *edit,
                             unsigned variant) {
    g_auto(ValueList) others = function_instructions(function);
    VEC_EACH (other, others)
        if (are_counterparts(instruction, *other))
            return edit(*other, variant) && edit(instruction, variant);
    return false;
}

// `side` is SIDES for an edit of both.
static bool apply_everywhere(PairReduction *r, ShrinkEdit *edit, unsigned side) {
    bool progress = false;
    for (unsigned from_end = 0, variant = 0, count = 1; from_end < count;) {
        LLVMValueRef functions[SIDES] = {parse_side(r, SOURCE), parse_side(r, TARGET)};
        g_auto(ValueList) instructions = function_instructions(functions[side % SIDES]);
        count = instructions.count;
        bool edited = false;
        while (from_end < count && !edited) {
            LLVMValueRef instruction = instructions.at[count - 1 - from_end];
            edited = side == SIDES ? edit_counterpart(instruction, functions[TARGET], edit, variant)
                                   : edit(instruction, variant);
            from_end += !edited;
            variant = edited ? variant + 1 : 0;
        }
        if (offer(r, functions, side)) {
            progress = true;
            variant = 0;
        }
    }
    return progress;
}

static char *isolate(LLVMContextRef context, const char *text, LLVMModuleRef like,
                     const char *name) {
    g_autoptr(LLVMModule) module = module_parse_like(context, text, strlen(text), "", like, NULL);
    LLVMValueRef kept = LLVMGetNamedFunction(module, name);
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions)
        if (*function != kept && !LLVMGetFirstUse(*function))
            LLVMDeleteFunction(*function);
    module_drop_unused(module);
    return module_bare_text(module);
}

static void shrink_pair(PairReduction *r) {
    for (bool progress = true; progress;) {
        progress = apply_everywhere(r, shrink_remove_edge, SIDES);
        progress |= apply_everywhere(r, shrink_to_constant, SIDES);
        progress |= apply_everywhere(r, shrink_to_operand, SIDES);
        for (unsigned side = 0; side < SIDES; side++)
            progress |= apply_everywhere(r, shrink_remove_edge, side);
    }
}

bool reduce_pair(const char *before, const char *after, const char *function,
                 const CheckOptions *options, Reduced *reduced, GError **error) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(Sandbox) sandbox = sandbox_new();
    Subject full = {.function = function, .toolchain.cpu = options->cpu, .check = *options};
    PairReduction r = {sandbox, full, {before, after}, .context = context};
    *reduced = (Reduced){0};
    sandbox_try(sandbox, before, after, &full, &r.wanted);
    if (r.wanted.fault != FAULT_WRONG) {
        reduced->trial = r.wanted;
        return fail_with(error, ERROR_BAD_INPUT, "%s",
                         r.wanted.message ? r.wanted.message
                                          : "the pair is not wrong: nothing to reduce");
    }
    full.function = r.subject.function = r.wanted.function;
    r.subject.check.steps = STEPS_WITHOUT_SOLVER;
    r.subject.check.terse = true;
    r.subject.check.witness = NULL;
    g_autoptr(LLVMModule) source = module_parse(context, before, strlen(before), "", NULL);
    for (unsigned side = 0; side < SIDES; side++)
        r.texts[side] = isolate(context, r.given[side], source, r.wanted.function);
    shrink_pair(&r);
    full.check.witness = r.wanted.result.witness;
    full.check.terse = false;
    sandbox_try(sandbox, r.texts[SOURCE], r.texts[TARGET], &full, &reduced->trial);
    reduced->before = r.texts[SOURCE];
    reduced->instructions_before = module_instruction_count(source);
    reduced->instructions_after = text_instruction_count(reduced->before);
    reduced->trials = r.trials;
    g_free(r.texts[TARGET]);
    trial_result_clear(&r.wanted);
    return reduced->trial.fault == FAULT_WRONG ||
           fail_with(error, ERROR_BAD_INPUT, "the pair is wrong only now and then");
}
