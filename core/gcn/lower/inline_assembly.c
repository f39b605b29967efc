// Inline assembly on the IR's side: its text runs on a bench, with the operands in registers of its
// own. It has a meaning only if it keeps to what its constraints declare, and computes within a
// lane. LangRef, "Inline Assembler Expressions".
#include "core/gcn/abi/convention.h"
#include "core/gcn/isa/effects.h"
#include "core/gcn/isa/words.h"
#include "core/gcn/lower/bench.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/state.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/lower/ir/shape.h"

#include <string.h>

enum {
    IS_TAKEN = 1 << 0,
    MAY_READ = 1 << 1,
    MAY_WRITE = 1 << 2,
    IS_INPUT = 1 << 3,        // and no output
    MAY_SHARE_INPUT = 1 << 4, // an output that is not early-clobber
};

typedef struct {
    Location location;
    unsigned count;
    WaveScalarVec scalars;
    char text[32];
} Binding;

typedef struct {
    Machine *machine;
    LLVMValueRef call;
    uint8_t registers[LOCATION_SHADOW];
    VEC(Binding) bindings; // the outputs come first
    unsigned outputs;
    bool may_have_lost_input;
} Snippet;

static void mark(Snippet *snippet, Location first, unsigned count, unsigned flags) {
    for (Location at = first; at < MIN(first + count, LOCATION_SHADOW); at++)
        snippet->registers[at] |= flags | IS_TAKEN;
}

static bool parse_register(const char *text, size_t length, Location *first, unsigned *count) {
    g_autofree char *name = g_ascii_strdown(text, (gssize)length);
    Half half;
    return location_parse(name, first, count, &half);
}

// "{v5}"
static bool names_register(const char *code, Location *first, unsigned *count) {
    return *code == '{' && strlen(code) > 2 &&
           parse_register(code + 1, strlen(code) - 2, first, count);
}

// llc does not save these for a snippet that says it writes them.
static bool is_reserved(const Machine *m, Location first, unsigned count) {
    bool is_function = m->signature->convention == CONVENTION_FUNCTION;
    for (Location at = first; at < first + count; at++)
        if (at == LOCATION_EXEC || at == LOCATION_EXEC_HI || at - LOCATION_FLAT_SCRATCH < 2u ||
            (is_function &&
             (at == STACK_POINTER || (at < 4 && !(m->features & ARCHITECTED_SCRATCH)))))
            return true;
    return false;
}

// No operand may get a register that the text or a constraint names.
static void reserve_named(Snippet *snippet, const char *text) {
    for (size_t length; *text; text += MAX(length, 1)) {
        length = strspn(text, "vsa0123456789[:]");
        Location first;
        unsigned count;
        if (length && parse_register(text, length, &first, &count))
            mark(snippet, first, count, 0);
    }
}

static bool allocate(Snippet *snippet, const char *code, Binding *binding) {
    unsigned count = binding->count;
    if (names_register(code, &binding->location, &count))
        return count == binding->count && binding->location != LOCATION_EXEC &&
               binding->location != LOCATION_EXEC_HI && binding->location < LOCATION_SHADOW &&
               binding->location != LOCATION_SCC;
    if (strlen(code) != 1 || !strchr("vas", *code))
        return false;
    Location first = *code == 'v' ? LOCATION_VGPR : *code == 'a' ? LOCATION_AGPR : LOCATION_SGPR;
    unsigned run = 0;
    for (Location at = first; at < first + (*code == 's' ? SGPR_COUNT : VGPR_COUNT); at++) {
        run = snippet->registers[at] ? 0 : run + 1;
        if (run == count) {
            binding->location = at + 1 - count;
            return true;
        }
    }
    return false;
}

// What the compiler happened to leave there.
static void leave_anything(Machine *m, const Binding *binding) {
    for (Location at = binding->location; at < binding->location + binding->count; at++) {
        Reg any = wave_emit(&m->builder, OP_CHOICE, 32, wave_choice_imm(CHOICE_FREEZE, 0),
                            constant(m, 32, 0), constant(m, 1, 1), 0);
        write_location(m, at, location_is_scalar(at) ? unary(m, OP_READ_FIRST, any) : any);
    }
}

static bool fits_registers(WaveScalarVec scalars) {
    VEC_EACH (scalar, scalars)
        if (scalar->type.width != scalars.at[0].type.width ||
            (scalar->type.width != 16 && scalar->type.width % 32))
            return false;
    return scalars.count;
}

static bool bind_output(Snippet *snippet, const char *code, WaveScalarVec scalars) {
    bool is_early = *code == '&';
    Binding binding = {.count = dwords_of(scalars), .scalars = scalars};
    if (!fits_registers(scalars) || !allocate(snippet, code + is_early, &binding))
        return false;
    mark(snippet, binding.location, binding.count,
         MAY_READ | MAY_WRITE | (is_early ? 0 : MAY_SHARE_INPUT));
    leave_anything(snippet->machine, &binding);
    VEC_PUSH(snippet->bindings, binding);
    snippet->outputs++;
    return true;
}

static bool bind_input(Snippet *snippet, const char *code, LLVMValueRef handle,
                       WaveScalarVec scalars) {
    Machine *m = snippet->machine;
    Binding binding = {.count = dwords_of(scalars), .scalars = scalars};
    int64_t tied;
    if (strlen(code) == 1 && strchr("inIJ", *code)) {
        if (!LLVMIsAConstantInt(handle) || scalars.at[0].type.width - 2u > 30)
            return false;
        // For `J`, llc cuts a negative number that is no inline constant to the width of its type.
        if (*code == 'J' && scalars.at[0].type.width < 32 && LLVMConstIntGetSExtValue(handle) < -16)
            return false;
        g_snprintf(binding.text, sizeof binding.text, "%lld", LLVMConstIntGetSExtValue(handle));
        VEC_PUSH(snippet->bindings, binding);
        return true;
    }
    if (!fits_registers(scalars))
        return false;
    if (word_integer(code, &tied)) {
        if ((uint64_t)tied >= snippet->outputs || snippet->bindings.at[tied].count != binding.count)
            return false;
        binding.location = snippet->bindings.at[tied].location;
    } else if (!allocate(snippet, code, &binding)) {
        return false;
    }
    bool is_output = snippet->registers[binding.location] & MAY_WRITE;
    mark(snippet, binding.location, binding.count, MAY_READ | (is_output ? 0 : IS_INPUT));
    leave_anything(m, &binding);
    VEC_EACH (scalar, scalars)
        if (location_is_scalar(binding.location) && !is_constant(m, scalar->value, NULL))
            unsure_if(
                m,
                bit_not(m, binary(m, OP_EQ, scalar->value, unary(m, OP_READ_FIRST, scalar->value))),
                "an SGPR operand of inline assembly that differs between lanes");
    bench_put(m, binding.location, scalars);
    VEC_PUSH(snippet->bindings, binding);
    return true;
}

static unsigned scalars_in(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

static void bind_operands(Snippet *snippet, const char *constraints, const WaveScalarVec *operands,
                          WaveScalarVec results) {
    g_auto(GStrv) codes = g_strsplit(constraints, ",", 0);
    LLVMTypeRef type = LLVMTypeOf(snippet->call);
    unsigned inputs = 0, given = 0;
    for (char **code = codes; *code && !snippet->machine->error; code++) {
        Location first;
        unsigned count;
        bool good = true;
        if (**code == '~') {
            if (names_register(*code + 1, &first, &count) &&
                !is_reserved(snippet->machine, first, count))
                mark(snippet, first, count, MAY_WRITE);
        } else if (**code != '=') {
            good =
                bind_input(snippet, *code, LLVMGetOperand(snippet->call, inputs), operands[inputs]);
            inputs++;
        } else if ((good = (*code)[1] != '*')) {
            count = scalars_in(LLVMGetTypeKind(type) == LLVMStructTypeKind
                                   ? member_type(type, snippet->outputs)
                                   : type);
            good =
                given + count <= results.count &&
                bind_output(snippet, *code + 1, (WaveScalarVec){results.at + given, count, count});
            given += count;
        }
        if (!good)
            gcn_unsupported(snippet->machine, "the constraint '%s'", *code);
    }
    if (given != results.count)
        gcn_unsupported(snippet->machine, "a result of this type");
}

// Fills in "$1" and "${1}". The caller frees it.
static char *spell_operands(Snippet *snippet, const char *text) {
    GString *spelled = g_string_new(NULL);
    for (const char *at = text; *at && !snippet->machine->error; at++) {
        if (*at != '$') {
            g_string_append_c(spelled, *at);
            continue;
        }
        bool is_braced = at[1] == '{';
        char *end;
        uint64_t index = g_ascii_strtoull(at + 1 + is_braced, &end, 10);
        if (!g_ascii_isdigit(at[1 + is_braced]) || index >= snippet->bindings.count ||
            (is_braced && *end != '}')) {
            gcn_unsupported(snippet->machine, "the operand '%.8s'", at);
            break;
        }
        const Binding *binding = &snippet->bindings.at[index];
        g_autofree char *name = location_name(binding->location, binding->count);
        g_string_append(spelled, *binding->text ? binding->text : name);
        at = end - !is_braced;
    }
    return g_string_free(spelled, FALSE);
}

// The assembler gives other numbers a meaning that depends on how it encodes them.
static bool is_plain_operand(const Row *row, const Operand *operand) {
    bool is_wide = row->form == form_packed, has_short = false;
    for (size_t i = 0; i < G_N_ELEMENTS(row->types); i++) {
        is_wide |= type_width(row->types[i]) > 32;
        has_short |= row->types[i] == U16 || row->types[i] == I16;
    }
    double size = ABS(operand->real);
    if (operand->kind == OPERAND_REAL)
        return !has_short && (size == 0.5 || size == 1 || size == 2 || size == 4);
    if (operand->kind == OPERAND_REGISTER)
        return operand->location != LOCATION_EXEC && operand->location != LOCATION_EXEC_HI;
    return operand->kind != OPERAND_SYMBOL && operand->kind != OPERAND_WORD &&
           !(operand->is_literal && is_wide);
}

static bool stays_in_lane(const Instruction *instruction, const Row *row) {
    const Opcode *opcode = instruction->opcode;
    if (!row || opcode->unit == UNIT_SMEM || opcode->unit > UNIT_TRANS ||
        opcode->traits & (BRANCHES | NEVER_FALLS | CALLS | INDEXES | WRITES_MODE | READS_EXEC) ||
        instruction->encoding == ENCODING_DPP || instruction->issues_with_next ||
        (instruction->encoding == ENCODING_SDWA && row->form != form_vector) ||
        strstr(opcode->name, "lane") || strstr(opcode->name, "pc_") ||
        strstr(opcode->name, "gpr_idx"))
        return false;
    for (unsigned i = 0; i < instruction->operand_count; i++)
        if (!is_plain_operand(row, &instruction->operands[i]))
            return false;
    return true;
}

static bool keeps_to_constraints(Snippet *snippet, const Instruction *instruction) {
    const Machine *m = snippet->machine;
    Effects effects = instruction_effects(instruction, m->features, m->wave_size);
    bool is_convergent = LLVMGetCallSiteEnumAttribute(snippet->call, LLVMAttributeFunctionIndex,
                                                      attribute_kind("convergent"));
    for (const RegisterRange *use = effects.uses.at; use < effects.uses.at + effects.uses.count;
         use++)
        for (Location at = use->first; at < use->first + use->count; at++) {
            unsigned flags = snippet->registers[at];
            if (use->first != LOCATION_EXEC && at != LOCATION_MODE &&
                (!(flags & MAY_READ) || (flags & IS_INPUT && snippet->may_have_lost_input)))
                return false;
        }
    for (const RegisterRange *def = effects.defs.at; def < effects.defs.at + effects.defs.count;
         def++)
        for (Location at = def->first; at < def->first + def->count; at++) {
            // A mask shows which lanes are there.
            if (!(snippet->registers[at] & MAY_WRITE) || (instruction->opcode->unit >= UNIT_VALU &&
                                                          location_is_scalar(at) && !is_convergent))
                return false;
            snippet->may_have_lost_input |= snippet->registers[at] & MAY_SHARE_INPUT;
            snippet->registers[at] |= MAY_READ;
        }
    return true;
}

static void run_line(Snippet *snippet, const GcnIntrinsics *own, const char *line) {
    Machine *m = snippet->machine;
    g_autofree char *code = g_strdup(line);
    InstructionVec decoded = {0};
    bool is_known = instruction_decode(code, &(Instruction){.text = line}, &decoded);
    m->row = table_find(decoded.at->opcode, m->features);
    if (!is_known || !stays_in_lane(decoded.at, m->row)) {
        gcn_unsupported(m, "'%s'", line);
    } else if (!keeps_to_constraints(snippet, decoded.at)) {
        gcn_unsupported(m, "'%s', which does more than the constraints say,", line);
    } else {
        m->instruction = decoded.at;
        m->issue->used_modifiers = 0;
        m->row->form(m);
        m->instruction = NULL;
        if (~m->issue->used_modifiers & bits_ones(decoded.at->modifier_count))
            gcn_unsupported(m, "a modifier of '%s'", line);
        g_ptr_array_add(own->rows, (Row *)m->row);
    }
    VEC_FREE(decoded);
}

bool run_inline_assembly(const TargetModel *model, WaveBuilder *builder, LLVMValueRef call,
                         const WaveScalarVec *operands, WaveScalarVec *results, GError **error) {
    const GcnIntrinsics *own = (const GcnIntrinsics *)model;
    size_t length;
    const char *bytes = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    g_autofree char *text = g_strndup(length ? bytes : "", length);
    bytes = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    g_autofree char *constraints = g_strndup(length ? bytes : "", length);
    Bench bench;
    Snippet snippet = {bench_open(&bench, own, builder), .call = call};
    reserve_named(&snippet, text);
    reserve_named(&snippet, constraints);
    bind_operands(&snippet, constraints, operands, *results);
    g_autofree char *spelled = spell_operands(&snippet, text);
    g_auto(GStrv) lines = g_strsplit(spelled, "\n", 0);
    for (char **line = lines; *line && !snippet.machine->error; line++) {
        (*line)[strcspn(*line, ";")] = '\0';
        if (*g_strstrip(*line))
            run_line(&snippet, own, *line);
    }
    for (unsigned i = 0; i < snippet.outputs; i++)
        bench_get(snippet.machine, snippet.bindings.at[i].location, snippet.bindings.at[i].scalars);
    VEC_FREE(snippet.bindings);
    return bench_close(&bench, builder, error);
}
