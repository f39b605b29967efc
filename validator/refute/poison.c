#include "validator/refute/poison.h"

#include "core/lower/lower.h"
#include "validator/refute/describe.h"

#include <llvm-c/Core.h>

typedef struct {
    const Trace *trace;
    World *world;
    unsigned lane;
} Search;

static LLVMValueRef instruction_of(const Search *search, const TraceStep *step) {
    bool defines = step->inst && step->inst->op == OP_NAMED && step->lane == search->lane;
    return defines ? search->trace->program->origins.at[step->inst->origin].handle : NULL;
}

// Its latest definition before `end`: of a vector, an element that is poison if there is one.
static const TraceStep *definition(const Search *search, LLVMValueRef value, const TraceStep *end) {
    for (const TraceStep *step = end; step > search->trace->steps.at;) {
        if (instruction_of(search, --step) == value && (step->value.poison || !step->inst->imm))
            return step;
    }
    return NULL;
}

static const TraceStep *poison_operand(const Search *search, LLVMValueRef user,
                                       const TraceStep *end) {
    const TraceStep *latest = NULL;
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        const TraceStep *step = definition(search, LLVMGetOperand(user, i), end);
        if (step && step->value.poison && (!latest || step > latest))
            latest = step;
    }
    return latest;
}

static int input_of(const Search *search, LLVMValueRef value) {
    LLVMValueRef function = LLVMIsAArgument(value) ? LLVMGetParamParent(value) : NULL;
    for (unsigned i = 0; function && i < LLVMCountParams(function); i++) {
        g_autofree char *key = g_strdup_printf("arg%u.0", i);
        if (LLVMGetParam(function, i) == value)
            return wave_find_input(search->trace->program->interface, key);
    }
    return -1;
}

static bool scalar_value(const Search *search, LLVMValueRef value, const TraceStep *end,
                         Concrete *found) {
    const TraceStep *step = definition(search, value, end);
    int input = input_of(search, value);
    if (step)
        *found = step->value;
    else if (input >= 0)
        *found = (Concrete){.value = world_input(search->world, input, PART_VALUE, search->lane),
                            .poison = world_input(search->world, input, PART_POISON, search->lane)};
    else if (LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64)
        *found = (Concrete){.value = LLVMConstIntGetZExtValue(value)};
    else
        return false;
    return true;
}

// LangRef, "Poison Values". NULL if the operands do not settle which of the two is broken.
static const char *broken_wrap_flag(LLVMOpcode opcode, Bits a, Bits b, unsigned width) {
    Bits exact = opcode == LLVMAdd   ? a + b
                 : opcode == LLVMSub ? a - b
                 : opcode == LLVMMul ? a * b
                                     : a << b % width;
    bool is_known =
        opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
    return !is_known ? NULL : exact >> width ? "nuw" : "nsw";
}

static char *poison_flags(const char *instruction) {
    g_autoptr(GRegex) regex = g_regex_new(
        "(?<= "
        ")(nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|nnan|ninf|fast|!?nonnull|!?range|"
        "nofpclass|!align)(?=[ (])",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *flags = g_string_new(NULL);
    for (g_regex_match(regex, instruction, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *flag = g_match_info_fetch(match, 0);
        g_string_append_printf(flags, "%s%s", flags->len ? " or " : "", flag);
    }
    return g_string_free(flags, FALSE);
}

static void describe_cause(GString *text, const Search *search, const TraceStep *step) {
    const WaveProgram *program = search->trace->program;
    LLVMValueRef maker = instruction_of(search, step);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(maker);
    Concrete in[2] = {0};
    LLVMTypeRef type = LLVMGetNumOperands(maker) ? LLVMTypeOf(LLVMGetOperand(maker, 0)) : NULL;
    unsigned width =
        type && LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    bool has_operands = (LLVMIsABinaryOperator(maker) || LLVMIsAICmpInst(maker)) && width &&
                        width <= 64 &&
                        scalar_value(search, LLVMGetOperand(maker, 0), step, &in[0]) &&
                        scalar_value(search, LLVMGetOperand(maker, 1), step, &in[1]);
    g_autofree char *line = lower_origin_text(&program->origins.at[step->inst->origin]);
    g_autofree char *flags = poison_flags(line);
    const char *broken = has_operands && g_str_equal(flags, "nuw or nsw")
                             ? broken_wrap_flag(opcode, in[0].value, in[1].value, width)
                             : NULL;
    bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    g_string_append_printf(text, "`%s`", g_strstrip(line));
    if (has_operands && shifts && in[1].value >= width)
        g_string_append(text, ", which shifts too far");
    else if (*flags)
        g_string_append_printf(text, ", which breaks %s", broken ? broken : flags);
    for (int i = 0; has_operands && i < 2; i++)
        describe_value(g_string_append(text, i ? " and " : " with "), NULL, NULL,
                       (WaveType){TYPE_INTEGER, width, 0}, in[i]);
}

static bool describe_given_poison(GString *text, const Search *search, LLVMValueRef user) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        int input = input_of(search, operand);
        if (input >= 0 && world_input(search->world, input, PART_POISON, search->lane)) {
            g_string_append_printf(text, "the argument %s",
                                   search->trace->program->interface->inputs.at[input].name);
            return true;
        }
    }
    return false;
}

static const TraceStep *returned_poison(const Search *search, const TraceStep *end) {
    for (const TraceStep *step = end; step > search->trace->steps.at;) {
        LLVMValueRef value = instruction_of(search, --step);
        for (LLVMUseRef use = value && step->value.poison ? LLVMGetFirstUse(value) : NULL; use;
             use = LLVMGetNextUse(use))
            if (LLVMIsAReturnInst(LLVMGetUser(use)))
                return step;
    }
    return NULL;
}

void describe_poison_origin(GString *text, const Trace *trace, World *world, unsigned lane,
                            uint32_t origin) {
    if (trace->program->is_machine_code || !trace->steps.count)
        return;
    Search search = {trace, world, lane};
    const TraceStep *end = trace->steps.at + trace->steps.count, *step = NULL;
    LLVMValueRef user = trace->program->origins.at[origin].handle;
    for (const TraceStep *next = origin && user ? poison_operand(&search, user, end)
                                                : returned_poison(&search, end);
         next; next = poison_operand(&search, user, step))
        user = instruction_of(&search, step = next);
    g_autoptr(GString) cause = g_string_new(NULL);
    if (!(user && describe_given_poison(cause, &search, user)) && step)
        describe_cause(cause, &search, step);
    if (cause->len)
        g_string_append_printf(text, "  the poison comes from %s\n", cause->str);
}
