// A greedy search: a candidate is judged only if it is valid, simpler than the best so far and new.
#include "validator/reduce/shrink.h"

#include "core/llvm/edit.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/retype.h"
#include "core/llvm/tidy.h"
#include "validator/reduce/complications.h"
#include "validator/reduce/cuts.h"

#include <llvm-c/DebugInfo.h>

// Candidates after an accepted one are compiled in vain, so a batch grows only while none is.
enum { SMALLEST_BATCH = 16, LARGEST_BATCH = 64 };

typedef struct {
    LLVMModuleRef module;
    char *text;
    uint64_t cost;
} Candidate;

typedef struct {
    LLVMContextRef context;
    LLVMModuleRef best;
    char *text;
    uint64_t cost;
    const char *function;
    bool thorough; // whether the failure survives a thorough clean-up
    GHashTable *rejected;
    GArray *pending;     // of Candidate, all made from `best`
    unsigned batch_size; // 1 if the judge does not batch
    const ShrinkJudge *judge;
} Search;

// Each match is removed, or else replaced, in its turn.
static const char DECORATIONS[] =
    " (nuw|nsw|nusw|inbounds|exact|disjoint|nneg|samesign|nnan|ninf|nsz|arcp|contract|afn|reassoc|"
    "fast|tail|volatile|noundef|nonnull|noalias|inreg|signext|zeroext|dso_local|"
    "local_unnamed_addr|(range|dereferenceable|captures|nofpclass)\\([^)]*\\))(?= )|"
    "(?<!,) align \\d+(?= )|,? ![a-z_.]+ !\\d+|^(define .*\\K|  .*\\K) #\\d+|^!llvm\\..*\\n";

static const char *const RETYPINGS[][2] = {
    {"\\bamdgpu_(kernel|cs|ps) ", ""},
    {"\\bamdgpu_ps\\b", "amdgpu_cs"},
    {"\\bi128\\b", "i32"},
    {"\\bi128\\b", "i64"},
    {"\\bi48\\b", "i32"},
    {"\\bi24\\b", "i32"},
    {"\\bi5\\b", "i32"},
    {"\\bi64\\b", "i32"},
    {"\\bi16\\b", "i32"},
    {"\\bi8\\b", "i32"},
    {"<\\d+ x (\\w+)>", "\\1"},
    {"\\{ i32, i32 \\}|\\[2 x i16\\]", "i32"},
    {"\\b(half|float|double)\\b(?! 0)", "i32"},
};

static uint64_t type_cost(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type) != 32 && LLVMGetIntTypeWidth(type) != 1;
    return kind == LLVMVoidTypeKind || kind == LLVMLabelTypeKind ? 0 : 2;
}

static uint64_t operand_cost(LLVMValueRef operand) {
    if (LLVMIsUndef(operand) || LLVMIsAInstruction(operand))
        return 4;
    if (!LLVMIsAConstant(operand))
        return 3;
    bool is_small = LLVMIsAConstantInt(operand) && LLVMGetIntTypeWidth(LLVMTypeOf(operand)) <= 64;
    return LLVMIsNull(operand) ? 0 : is_small && LLVMConstIntGetZExtValue(operand) == 1 ? 1 : 2;
}

// Instructions count most, then edges, then operands and types.
static uint64_t cost_of(LLVMModuleRef module) {
    uint64_t cost = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        unsigned convention = LLVMGetFunctionCallConv(function);
        cost += LLVMCountParams(function) + (convention != LLVMCCallConv) +
                (convention == LLVMAMDGPUPSCallConv);
        g_auto(ValueList) instructions = function_instructions(function);
        VEC_EACH (instruction, instructions) {
            cost += (UINT64_C(1) << 32) + 8 * type_cost(LLVMTypeOf(*instruction));
            for (int i = 0; i < LLVMGetNumOperands(*instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(*instruction, i);
                cost += LLVMValueIsBasicBlock(operand) ? 1 << 16 : 8 * operand_cost(operand);
            }
        }
    }
    return cost;
}

static int by_cost(const void *one, const void *other) {
    const Candidate *left = one, *right = other;
    return (left->cost > right->cost) - (left->cost < right->cost);
}

// Adopts the cheapest pending candidate that still fails, and tells whether there was one.
static bool judge_pending(Search *search) {
    unsigned count = search->pending->len;
    if (!count)
        return false;
    g_array_sort(search->pending, by_cost);
    Candidate *candidates = (Candidate *)search->pending->data;
    g_autofree const char **texts = g_new(const char *, count);
    for (unsigned i = 0; i < count; i++)
        texts[i] = candidates[i].text;
    unsigned accepted = search->judge->first_failing(search->judge->context, texts, count);
    for (unsigned i = 0; i < count; i++) {
        Candidate spent = candidates[i];
        // It was not turned down, and may come up again.
        if (i >= accepted)
            g_hash_table_remove(search->rejected, spent.text);
        if (i == accepted) {
            spent = (Candidate){search->best, search->text, search->cost};
            search->best = candidates[i].module;
            search->text = candidates[i].text;
            search->cost = candidates[i].cost;
        }
        LLVMDisposeModule(spent.module);
        g_free(spent.text);
    }
    g_array_set_size(search->pending, 0);
    if (search->batch_size > 1)
        search->batch_size =
            accepted < count ? SMALLEST_BATCH : MIN(2 * search->batch_size, LARGEST_BATCH);
    return accepted < count;
}

// Consumes the candidate. Its cost may equal the best's if the caller's edit cannot go in circles.
// Tells whether there is a new best, which in a batch may be an earlier candidate.
static bool offer(Search *search, LLVMModuleRef candidate, bool may_tie) {
    g_autoptr(LLVMModule) module = candidate;
    if (*search->judge->is_called_off)
        return false;
    module_drop_unused(module);
    uint64_t cost = cost_of(module);
    if (cost >= search->cost + may_tie || !module_verify(module, NULL))
        return false;
    unsigned complications = module_complications(module);
    if (complications && complications & ~module_complications(search->best))
        return false;
    g_autofree char *text = module_bare_text(module);
    if (g_str_equal(text, search->text) || !g_hash_table_add(search->rejected, g_strdup(text)))
        return false;
    Candidate waiting = {g_steal_pointer(&module), g_steal_pointer(&text), cost};
    g_array_append_val(search->pending, waiting);
    return search->pending->len >= search->batch_size && judge_pending(search);
}

// LLVM's parser aborts on an invalid module that has this flag, so one without goes first.
static bool is_safe_to_parse(Search *search, const char *text) {
    static const char flag[] = "\"Debug Info Version\"";
    if (!strstr(text, flag))
        return true;
    g_autoptr(GString) unflagged = g_string_new(text);
    g_string_replace(unflagged, flag, "\"unflagged\"", 0);
    g_autoptr(LLVMModule) module =
        module_parse(search->context, unflagged->str, unflagged->len, "", NULL);
    return module;
}

// The parser restores some of what an edit removes, such as an intrinsic's attributes. Only a new
// context shows that, since an old one renames every struct that it has seen.
static bool changes_anything(const Search *search, const char *text) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    g_autofree char *printed = module ? module_bare_text(module) : NULL;
    return printed && !g_str_equal(printed, search->text);
}

static bool offer_text(Search *search, const char *text, bool may_tie) {
    LLVMModuleRef module = is_safe_to_parse(search, text) && changes_anything(search, text)
                               ? module_parse(search->context, text, strlen(text), "", NULL)
                               : NULL;
    return module && offer(search, module, may_tie);
}

static void clean_up(LLVMModuleRef module, bool thorough) {
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions)
        shrink_clean_up(*function, thorough);
}

static bool offer_cleaned(Search *search, LLVMModuleRef module, bool thorough) {
    // The clean-up needs valid IR.
    if (!module_verify(module, NULL)) {
        LLVMDisposeModule(module);
        return false;
    }
    clean_up(module, thorough);
    return offer(search, module, false);
}

static ValueList module_instructions(LLVMModuleRef module) {
    ValueList all = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        g_auto(ValueList) some = function_instructions(function);
        VEC_EACH (instruction, some)
            VEC_PUSH(all, *instruction);
    }
    return all;
}

// From the last instruction to the first, so that one edit takes a whole expression with it.
static bool apply_everywhere(Search *search, ShrinkEdit *edit) {
    bool progress = false;
    LLVMModuleRef module = NULL;
    g_auto(ValueList) instructions = {0};
    for (unsigned from_end = 0, variant = 0; !*search->judge->is_called_off;) {
        if (!module) {
            module = LLVMCloneModule(search->best);
            VEC_FREE(instructions);
            instructions = module_instructions(module);
        }
        if (from_end >= instructions.count)
            break;
        if (!edit(instructions.at[instructions.count - 1 - from_end], variant++)) {
            from_end++;
            variant = 0;
        } else if (offer_cleaned(search, g_steal_pointer(&module), search->thorough)) {
            progress = true;
            variant = 0;
        }
    }
    LLVMDisposeModule(module);
    return progress;
}

// Large inputs lose whole runs of instructions at a time.
static void remove_runs(Search *search) {
    enum { SHORTEST_RUN = 16 };
    for (size_t run = module_instruction_count(search->best) / 4; run >= SHORTEST_RUN; run /= 2)
        for (size_t first = 0; first < module_instruction_count(search->best);) {
            LLVMModuleRef module = LLVMCloneModule(search->best);
            g_auto(ValueList) instructions = module_instructions(module);
            for (size_t i = first; i < first + run && i < instructions.count; i++)
                shrink_to_constant(instructions.at[i], 0);
            if (!offer_cleaned(search, module, search->thorough))
                first += run;
        }
}

static LLVMValueRef kernel_in(const Search *search, LLVMModuleRef module) {
    LLVMValueRef function =
        search->function ? LLVMGetNamedFunction(module, search->function) : NULL;
    return function && is_kernel(function) ? function : NULL;
}

static bool offer_at_once(Search *search, LLVMModuleRef module) {
    return offer_cleaned(search, module, search->thorough) || judge_pending(search);
}

// Each takes with it all that only it observed.
static void remove_stores(Search *search) {
    for (unsigned run = UINT_MAX; run; run /= 2)
        for (unsigned first = 0, left = 1; first < left;) {
            LLVMModuleRef module = LLVMCloneModule(search->best);
            g_auto(ValueList) instructions = module_instructions(module);
            left = 0;
            VEC_EACH (instruction, instructions)
                if (LLVMIsAStoreInst(*instruction))
                    instructions.at[left++] = *instruction;
            run = MIN(run, MAX(left / 2, 1));
            for (unsigned i = first; i < first + run && i < left; i++)
                LLVMInstructionEraseFromParent(instructions.at[i]);
            if (!offer_at_once(search, module))
                first += run;
        }
}

// The deepest cut first, since the smaller candidate is also the quicker to judge.
static bool try_cut(Search *search, KernelCut *cut) {
    static const unsigned SIXTEENTHS[] = {15, 14, 12, 8, 4, 2, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(SIXTEENTHS); i++) {
        LLVMModuleRef module = LLVMCloneModule(search->best);
        LLVMValueRef kernel = kernel_in(search, module);
        g_auto(ValueList) instructions = function_instructions(kernel);
        cut(kernel, instructions.count * SIXTEENTHS[i] / 16);
        if (offer_at_once(search, module))
            return true;
    }
    return false;
}

static void cut_kernel(Search *search) {
    enum { WORTH_CUTTING = 32 };
    for (bool progress = true; progress && kernel_in(search, search->best) &&
                               module_instruction_count(search->best) >= WORTH_CUTTING;) {
        progress = false;
        while (try_cut(search, cut_tail))
            progress = true;
        while (try_cut(search, cut_head))
            progress = true;
        uint64_t cost = search->cost;
        remove_stores(search);
        progress |= search->cost < cost;
    }
}

static ValueList other_definitions(const Search *search, LLVMModuleRef module) {
    ValueList found = {0};
    LLVMValueRef kept = search->function ? LLVMGetNamedFunction(module, search->function) : NULL;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (function != kept && !LLVMIsDeclaration(function))
            VEC_PUSH(found, function);
    return found;
}

static void remove_functions(Search *search) {
    g_auto(ValueList) all = other_definitions(search, search->best);
    for (unsigned run = all.count; run; run /= 2)
        for (unsigned first = 0, left = 1; first < left;) {
            LLVMModuleRef module = LLVMCloneModule(search->best);
            g_auto(ValueList) functions = other_definitions(search, module);
            left = functions.count;
            for (unsigned i = first; i < first + run && i < left; i++)
                function_drop_body(functions.at[i]);
            if (!offer(search, module, false) && !judge_pending(search))
                first += run;
        }
}

static bool remove_parameters(Search *search) {
    LLVMModuleRef module = LLVMCloneModule(search->best);
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions)
        shrink_parameters(*function);
    return offer(search, module, false);
}

static bool remove_decorations(Search *search) {
    g_autoptr(GRegex) regex = g_regex_new(DECORATIONS, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(regex, search->text, -1, 0, "", 0, NULL);
    if (bare && offer_text(search, bare, true))
        return true;
    bool progress = false;
    for (int from = 0, start, end;;) {
        g_autoptr(GString) text = g_string_new(search->text);
        g_autoptr(GMatchInfo) match = NULL;
        if ((size_t)from >= text->len ||
            !g_regex_match_full(regex, text->str, -1, from, 0, &match, NULL))
            return progress;
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (offer_text(search, g_string_erase(text, start, end - start)->str, true))
            progress = true;
        else
            from = end;
    }
}

static bool simplify_types(Search *search) {
    bool progress = false;
    for (size_t i = 0; i < G_N_ELEMENTS(RETYPINGS); i++) {
        g_autoptr(GRegex) regex = g_regex_new(RETYPINGS[i][0], G_REGEX_RAW, 0, NULL);
        // The target's lines stay as they are.
        const char *body = strstr(search->text, "\n\n");
        body = body && g_str_has_prefix(search->text, "target") ? body : search->text;
        g_autofree char *retyped = g_regex_replace(regex, body, -1, 0, RETYPINGS[i][1], 0, NULL);
        g_autofree char *text =
            g_strdup_printf("%.*s%s", (int)(body - search->text), search->text, retyped);
        progress |= !g_str_equal(retyped, body) && offer_text(search, text, true);
    }
    return progress;
}

// First of all, so that the search does not slip into a lesser bug that needs undef.
static void remove_undef(Search *search) {
    g_autoptr(GRegex) regex = g_regex_new("\\b(undef|poison)\\b(?!, align)", G_REGEX_RAW, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(regex, search->text, -1, 0, "zeroinitializer", 0, NULL);
    if (!g_str_equal(text, search->text))
        offer_text(search, text, true);
    judge_pending(search);
}

// With opaque pointers no struct holds itself, so each can be written out where it is used.
static void remove_struct_names(Search *search) {
    g_autoptr(GRegex) definition = g_regex_new("^(%(?:\"[^\"]*\"|\\S+)) = type (<?\\{.*)\\n",
                                               G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_strdup(search->text);
    for (;;) {
        g_auto(GStrv) parts = g_regex_split_full(definition, text, -1, 0, 0, 2, NULL);
        if (g_strv_length(parts) < 4)
            break;
        g_autofree char *name = g_regex_escape_string(parts[1], -1);
        g_autofree char *pattern = g_strconcat(name, "(?![-\\w.$])", NULL);
        g_autoptr(GRegex) use = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *rest = g_strconcat(parts[0], parts[3], NULL);
        g_free(text);
        text = g_regex_replace_literal(use, rest, -1, 0, parts[2], 0, NULL);
    }
    if (!g_str_equal(text, search->text) && !offer_text(search, text, true))
        judge_pending(search);
}

static void try_thorough_clean_up(Search *search) {
    g_autoptr(LLVMModule) probe = LLVMCloneModule(search->best);
    clean_up(probe, true);
    search->thorough = cost_of(probe) >= search->cost ||
                       offer(search, g_steal_pointer(&probe), false) || judge_pending(search);
}

static bool sweep(Search *search) {
    static ShrinkEdit *const EDITS[] = {shrink_remove_edge, shrink_to_constant, shrink_return_value,
                                        shrink_to_operand, shrink_to_parameter};
    bool progress = false;
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++)
        progress |= apply_everywhere(search, EDITS[i]);
    return progress;
}

// Edits that gain less or cost more, for when the others have run dry.
static bool polish(Search *search) {
    bool progress = remove_parameters(search);
    progress |= remove_decorations(search);
    progress |= apply_everywhere(search, shrink_to_work_item);
    progress |= apply_everywhere(search, shrink_duplicates);
    progress |= apply_everywhere(search, shrink_end_here);
    progress |= apply_everywhere(search, shrink_skip_block);
    progress |= apply_everywhere(search, shrink_fold);
    progress |= apply_everywhere(search, shrink_operand);
    progress |= simplify_types(search);
    return progress;
}

typedef struct {
    const char *text, *pass;
} Optimization;

static int optimize(void *context, GString *reply) {
    const Optimization *optimization = context;
    g_autoptr(GString) input = g_string_new(optimization->text);
    g_autofree char *output = pipeline_run_text(input, optimization->pass, &(Toolchain){0}, NULL);
    g_string_append(reply, output ? output : "");
    return !output;
}

// LLVM's own passes make several edits at once. They run in a child, since one may be the faulty.
// They start from the best program if none is given.
static bool offer_optimized(Search *search, const char *given) {
    static const char *const PASSES[] = {"sroa", "early-cse", "instcombine<no-verify-fixpoint>",
                                         "gvn",
                                         "simplifycfg<sink-common-insts;hoist-common-insts>"};
    static const ProcessLimits limits = {.timeout = 10};
    bool progress = false;
    for (size_t i = 0; i < G_N_ELEMENTS(PASSES); i++) {
        g_auto(ProcessResult) result = {0};
        if (process_call(optimize, &(Optimization){given ? given : search->text, PASSES[i]},
                         &limits, &result, NULL) &&
            process_succeeded(&result))
            progress |= offer_text(search, result.output->str, false);
    }
    return progress;
}

// Those passes would drop an unused phi that the failure needs, so it first becomes the result.
static bool offer_optimized_with_use(Search *search) {
    g_auto(ValueList) originals = module_instructions(search->best);
    for (size_t i = 0; i < originals.count; i++) {
        if (!LLVMIsAPHINode(originals.at[i]) || LLVMGetFirstUse(originals.at[i]))
            continue;
        g_autoptr(LLVMModule) module = LLVMCloneModule(search->best);
        g_auto(ValueList) instructions = module_instructions(module);
        if (!shrink_return_value(instructions.at[i], 0))
            continue;
        g_autofree char *text = module_bare_text(module);
        if (offer_optimized(search, text))
            return true;
    }
    return false;
}

// For when nothing else helps.
static bool last_resorts(Search *search) {
    bool was_thorough = search->thorough;
    // The failure may need some code that an edit leaves dead.
    search->thorough = false;
    if (was_thorough && (sweep(search) || judge_pending(search)))
        return true;
    search->thorough = was_thorough;
    return apply_everywhere(search, shrink_redirect_edge) || offer_optimized(search, NULL) ||
           offer_optimized_with_use(search) || judge_pending(search);
}

char *shrink_module(const char *text, const char *function, const ShrinkJudge *judge) {
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(LLVMContext) llvm = LLVMContextCreate();
    g_autoptr(GHashTable) rejected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LLVMModuleRef module = module_parse(llvm, text, strlen(text), "", NULL);
    Search search = {.context = llvm,
                     .best = module,
                     .text = g_strdup(text),
                     .cost = cost_of(module),
                     .function = function,
                     .rejected = rejected,
                     .pending = pending,
                     .batch_size = judge->batches ? SMALLEST_BATCH : 1,
                     .judge = judge};
    module = LLVMCloneModule(module);
    if (LLVMStripModuleDebugInfo(module))
        offer(&search, module, true);
    else
        LLVMDisposeModule(module);
    judge_pending(&search);
    remove_functions(&search);
    remove_undef(&search);
    try_thorough_clean_up(&search);
    cut_kernel(&search);
    remove_struct_names(&search);
    remove_runs(&search);
    judge_pending(&search);
    for (bool progress = true; progress;) {
        judge_pending(&search);
        try_thorough_clean_up(&search);
        progress = sweep(&search);
        progress |= polish(&search);
        progress |= judge_pending(&search);
        progress = !*judge->is_called_off && (progress || last_resorts(&search));
    }
    LLVMDisposeModule(search.best);
    return search.text;
}
