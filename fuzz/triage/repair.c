#include "fuzz/triage/repair.h"

#include "core/llvm/edit.h"
#include "core/llvm/tidy.h"

// Passes treat the spellings of one row alike, so one bug can show with any of them.
static const struct {
    const char *name, *spellings;
    bool rules_out_overflow;
} PROMISES[] = {
    {"no-wrap", "(?<!getelementptr|inbounds|nusw) (nuw|nsw)(?= )", true},
    {"inbounds", "(?<=getelementptr)( (inbounds|nusw|nuw))+(?= )", false},
    {"exact", " exact(?= )", false},
    {"disjoint", " disjoint(?= )", false},
    {"nneg", " nneg(?= )", false},
    {"samesign", " samesign(?= )", false},
    {"fast-math", " (nnan|ninf|nsz|arcp|contract|afn|reassoc|fast)(?= )", false},
    {"attribute",
     " (noundef|nonnull|noalias|range|nofpclass|dereferenceable(_or_null)?)"
     "(\\([^)]*\\))?(?=[ ,)])|(?<!,) align \\d+(?=[ ,)])",
     false},
    {"metadata",
     ", !(range|noundef|nonnull|align|dereferenceable(_or_null)?|invariant\\.load|tbaa|"
     "alias\\.scope|noalias) !\\d+",
     false},
};

// DIFFERENCE_NONE if this output is not wrong.
static DifferenceKind difference_with(Sandbox *sandbox, const Finding *finding, const char *after,
                                      const Subject *subject) {
    g_auto(TrialResult) trial = {0};
    sandbox_try(sandbox, finding->before, after, subject, &trial);
    return trial.fault == FAULT_NONE    ? DIFFERENCE_NONE
           : trial.fault == FAULT_WRONG ? trial.result.difference
                                        : DIFFERENCE_COUNT;
}

static bool is_invented(const GRegex *spellings, const Finding *finding) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(spellings, finding->after, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *spelling = g_match_info_fetch(match, 0);
        spelling[strcspn(spelling, "(0123456789")] = '\0';
        if (!strstr(finding->before, spelling))
            return true;
    }
    return false;
}

static char *with_frozen_conditions(const char *text) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    g_auto(ValueList) functions = module ? module_definitions(module) : (ValueList){0};
    VEC_EACH (function, functions) {
        g_auto(BlockList) blocks = function_blocks(*function);
        VEC_EACH (block, blocks) {
            LLVMValueRef terminator = LLVMGetBasicBlockTerminator(*block);
            LLVMValueRef condition = terminator_condition(terminator);
            g_autoptr(EditBuilder) builder = edit_builder_before(terminator);
            if (condition)
                LLVMSetOperand(terminator, 0, LLVMBuildFreeze(builder, condition, "frozen"));
        }
    }
    return module ? module_bare_text(module) : g_strdup(text);
}

Repair repair_find(Sandbox *sandbox, const Finding *finding, const Subject *subject) {
    Subject quick = *subject;
    quick.check.terse = true;
    quick.check.steps = STEPS_WITHOUT_SOLVER;
    DifferenceKind difference = difference_with(sandbox, finding, finding->after, &quick);
    if (!difference) {
        quick.check.steps = STEPS_ALL;
        difference = difference_with(sandbox, finding, finding->after, &quick);
    }
    if (!difference || difference == DIFFERENCE_COUNT)
        return (Repair){0};
    Repair repair = {.symptom.difference = difference};
    if (difference == DIFFERENCE_UNDEFINED) {
        g_autofree char *frozen = with_frozen_conditions(finding->after);
        repair.symptom.branches_on_poison =
            difference_with(sandbox, finding, frozen, &quick) != DIFFERENCE_UNDEFINED;
    }
    // The input's intrinsics have attributes too, which its text may leave out.
    g_autofree char *plain = text_without_clutter(finding->after);
    Finding shown = *finding;
    shown.after = plain;
    for (size_t i = 0; i < G_N_ELEMENTS(PROMISES) && !repair.promise; i++) {
        g_autoptr(GRegex) spellings = g_regex_new(PROMISES[i].spellings, G_REGEX_RAW, 0, NULL);
        g_autofree char *without = g_regex_replace_literal(spellings, plain, -1, 0, "", 0, NULL);
        if (!g_str_equal(without, plain) && !difference_with(sandbox, finding, without, &quick)) {
            repair.promise = PROMISES[i].name;
            repair.rules_out_overflow = PROMISES[i].rules_out_overflow;
            repair.is_invented = is_invented(spellings, &shown);
        }
    }
    return repair;
}
