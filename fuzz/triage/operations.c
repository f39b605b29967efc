#include "fuzz/triage/operations.h"

#include "core/cfg/cycles.h"
#include "core/llvm/cfg.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/module.h"
#include "core/support/json.h"

const char *role_name(Role role) {
    static const char *const NAMES[ROLE_COUNT] = {"value", "control", "freeze", "division",
                                                  "load",  "store",   "call",   "convergent"};
    return NAMES[role];
}

const char *need_name(Need need) {
    static const char *const NAMES[NEED_COUNT] = {"undef",         "irreducible",    "switch",
                                                  "convergent",    "overflow-check", "odd-width",
                                                  "uniform-vector"};
    return NAMES[need];
}

void name_set_add(json_t *set, const char *name) {
    size_t at = 0;
    int order = 1;
    while (at < json_array_size(set) &&
           (order = strcmp(name, json_string_value(json_array_get(set, at)))) > 0)
        at++;
    if (order)
        json_array_insert_new(set, at, json_text(name));
}

char *intrinsic_family(const char *name) {
    char *bare = g_strdup(name);
    for (char *dot;
         (dot = strrchr(bare, '.')) && dot[1] && strchr("ifvp", dot[1]) && g_ascii_isdigit(dot[2]);)
        *dot = '\0';
    return bare;
}

bool mnemonic_is_common(const char *mnemonic) {
    static GRegex *common;
    if (!common)
        common = g_regex_new(
            "^(s_(wait|setpc|endpgm|nop|delay|code_end|sendmsg|clause|load|c?branch|getpc|set_|"
            "\\w+_saveexec)|(global|flat|buffer|scratch|ds)_|"
            "v_(dual_|accvgpr|mbcnt|(read|write)\\w*lane)|"
            "[sv]_(mov|cmp|cndmask|cselect|bitcmp|not|and|or|xor|lshl|lshr|ashr|bfe|"
            "(add|sub|subrev)(k|_nc)?_[iu]))",
            G_REGEX_RAW, 0, NULL);
    return g_regex_match(common, mnemonic, 0, NULL);
}

static Role role_of(LLVMValueRef instruction) {
    if (LLVMIsATerminatorInst(instruction) || LLVMIsAPHINode(instruction))
        return ROLE_CONTROL;
    if (effects_convergent(instruction))
        return ROLE_CONVERGENT;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFreeze:
        return ROLE_FREEZE;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return ROLE_DIVISION;
    default:
        break;
    }
    if (LLVMIsACallInst(instruction) && !effects_allow_removal(instruction))
        return ROLE_CALL;
    return effects_may_write(instruction)  ? ROLE_STORE
           : effects_may_read(instruction) ? ROLE_LOAD
                                           : ROLE_VALUE;
}

static bool is_common(LLVMValueRef instruction) {
    static const LLVMOpcode COMMON[] = {LLVMAdd,           LLVMSub,
                                        LLVMAnd,           LLVMOr,
                                        LLVMXor,           LLVMShl,
                                        LLVMLShr,          LLVMAShr,
                                        LLVMICmp,          LLVMSelect,
                                        LLVMLoad,          LLVMStore,
                                        LLVMGetElementPtr, LLVMTrunc,
                                        LLVMZExt,          LLVMSExt,
                                        LLVMBitCast,       LLVMExtractElement,
                                        LLVMInsertElement, LLVMExtractValue,
                                        LLVMInsertValue};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMON); i++)
        if (LLVMGetInstructionOpcode(instruction) == COMMON[i])
            return true;
    return role_of(instruction) == ROLE_CONTROL ||
           g_str_has_prefix(callee_name(instruction), "llvm.amdgcn.workitem.id");
}

// The C API has no names for opcodes and predicates, so they come from the printed instruction.
static char *opcode_in(LLVMValueRef instruction, const char *text) {
    static GRegex *syntax;
    if (g_str_has_prefix(callee_name(instruction), "llvm."))
        return intrinsic_family(callee_name(instruction));
    if (LLVMIsACallInst(instruction))
        return g_strdup("call");
    if (!syntax)
        syntax = g_regex_new("^\\s*(?:%(?:\"[^\"]*\"|\\S+) = )?(\\w+)(?:(?<=cmp)(?: (?:samesign|"
                             "nnan|ninf|nsz|arcp|contract|afn|reassoc|fast))*( \\w+))?",
                             G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(syntax, text, 0, &match)
               ? g_match_info_expand_references(match, "\\1\\2", NULL)
               : g_strdup("");
}

static bool has_odd_width(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    unsigned width = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 1;
    return width != 1 && width != 8 && width != 16 && width != 32 && width != 64;
}

static bool is_uniform_vector(LLVMValueRef value) {
    if (!LLVMIsAArgument(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        return false;
    LLVMValueRef function = LLVMGetParamParent(value);
    unsigned index = 0, inreg = LLVMGetEnumAttributeKindForName("inreg", strlen("inreg"));
    while (LLVMGetParam(function, index) != value)
        index++;
    return is_kernel(function) || LLVMGetEnumAttributeAtIndex(function, index + 1, inreg);
}

static unsigned needs_of(LLVMValueRef instruction) {
    // A vector or an aggregate is built up from poison, which is then all replaced.
    bool builds = LLVMIsAInsertElementInst(instruction) || LLVMIsAInsertValueInst(instruction) ||
                  LLVMIsAShuffleVectorInst(instruction);
    unsigned needs = (LLVMIsASwitchInst(instruction) != NULL) << NEED_SWITCH |
                     effects_convergent(instruction) << NEED_CONVERGENT |
                     (strstr(callee_name(instruction), ".with.overflow.") != NULL)
                         << NEED_OVERFLOW_CHECK |
                     has_odd_width(LLVMTypeOf(instruction)) << NEED_ODD_WIDTH;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        needs |= (LLVMIsUndef(operand) && !(builds && LLVMIsPoison(operand))) << NEED_UNDEF |
                 has_odd_width(LLVMTypeOf(operand)) << NEED_ODD_WIDTH |
                 is_uniform_vector(operand) << NEED_UNIFORM_VECTOR;
    }
    return needs;
}

static void add_function(Outline *outline, LLVMValueRef function) {
    // Attribute groups and metadata are numbered anew in each module.
    g_autoptr(GRegex) numbers = g_regex_new("(?<=[#!])\\d+", G_REGEX_RAW, 0, NULL);
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (at, instructions) {
        g_autofree char *text = value_text(*at);
        VEC_PUSH(outline->statements,
                 (Statement){opcode_in(*at, text),
                             g_regex_replace_literal(numbers, text, -1, 0, "", 0, NULL),
                             g_strdup(value_name(*at)),
                             g_strdup(LLVMGetBasicBlockName(LLVMGetInstructionParent(*at))),
                             role_of(*at), is_common(*at)});
        outline->needs |= needs_of(*at);
    }
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    VEC_EACH (cycle, nest->cycles)
        outline->needs |= cycle->irreducible << NEED_IRREDUCIBLE;
}

Outline outline_of_ir(const char *text) {
    Outline outline = {0};
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    g_auto(ValueList) functions = module ? module_definitions(module) : (ValueList){0};
    VEC_EACH (function, functions)
        add_function(&outline, *function);
    return outline;
}

Outline outline_of_assembly(const char *text) {
    // Instructions and the kernel descriptor's fields. The encoding is no part of an opcode.
    g_autoptr(GRegex) syntax =
        g_regex_new("^\\t+(((?:[a-z]|\\.amdhsa_)\\w+?)(?:_e32|_e64)?\\b[^;\\n]*?)[ \\t]*(?:;|$)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    Outline outline = {0};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(syntax, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *opcode = g_match_info_fetch(match, 2);
        VEC_PUSH(outline.statements,
                 (Statement){opcode, g_match_info_fetch(match, 1), g_strdup(""), g_strdup(""),
                             ROLE_VALUE, mnemonic_is_common(opcode)});
    }
    return outline;
}

void outline_clear(Outline *outline) {
    VEC_EACH (statement, outline->statements) {
        g_free(statement->opcode);
        g_free(statement->text);
        g_free(statement->name);
        g_free(statement->block);
    }
    VEC_FREE(outline->statements);
}
