// Appends instructions to the machine function.
#include "core/gcn/lower/table.h"
#include "core/gcn/mir/translator.h"
#include "core/support/error.h"

#include <math.h>
#include <string.h>

void reject(Translator *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (t->at)
        fail_with(&t->error, ERROR_UNSUPPORTED, "%s in %s at line %u", what, t->at->opcode,
                  t->at->line);
    else
        fail_with(&t->error, ERROR_UNSUPPORTED, "%s", what);
}

// MIR keeps one name where gfx12 has changed what the opcode does with NaNs.
const char *current_name(Translator *t, const char *name) {
    const char *type = strrchr(name, '_');
    if (!(t->out->features & GFX12) || !type || type[1] != 'f' ||
        !(strstr(name, "_min") || strstr(name, "_max") || strstr(name, "_med3")))
        return name;
    g_autofree char *renamed = g_strdup_printf("%.*s_num%s", (int)(type - name), name, type);
    const Opcode *opcode = opcode_named(renamed);
    return table_find(opcode, t->out->features) ? opcode->name : name;
}

Instruction *begin_real(Translator *t, const char *name, unsigned outputs) {
    VEC_PUSH(t->out->instructions, t->place);
    Instruction *instruction = &VEC_LAST(t->out->instructions);
    instruction->opcode = opcode_named(name);
    instruction->mnemonic = instruction->opcode->name;
    instruction->output_count = outputs;
    return instruction;
}

void add_operand(Translator *t, Operand operand) {
    Instruction *instruction = &VEC_LAST(t->out->instructions);
    if (instruction->operand_count == MAX_OPERANDS)
        reject(t, "too many operands");
    else
        instruction->operands[instruction->operand_count++] = operand;
}

void refuse(Translator *t, const char *why) {
    VEC_LAST(t->out->instructions).refusal = why;
}

static bool is_inline_in_64_bits(int64_t value) {
    static const uint64_t one_over_two_pi = 0x3fc45f306dc9c882;
    double real;
    memcpy(&real, &value, sizeof real);
    real = fabs(real);
    return (value >= -16 && value <= 64) || real == 0.5 || real == 1 || real == 2 || real == 4 ||
           (uint64_t)value == one_over_two_pi;
}

// MIR spells all 64 bits of a constant, but an instruction has room for 32.
void add_source(Translator *t, const Row *row, unsigned index, Operand source) {
    OperandType type = index + 1 < G_N_ELEMENTS(row->types) ? row->types[index + 1] : NO_TYPE;
    if (row->flags & REVERSED && index < 2)
        type = row->types[2 - index];
    if (source.kind == OPERAND_INTEGER && (type == U64 || type == I64 || type == F64) &&
        !is_inline_in_64_bits(source.integer)) {
        source.is_literal = true;
        if (type == F64 && (uint32_t)source.integer)
            refuse(t, "a constant that does not fit a literal");
    }
    add_operand(t, source);
}

void add_modifier(Translator *t, const char *name, const char *format, ...) {
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    Instruction *instruction = &VEC_LAST(t->out->instructions);
    if (instruction->modifier_count == MAX_MODIFIERS)
        reject(t, "too many modifiers");
    else
        instruction->modifiers[instruction->modifier_count++] =
            (Modifier){name, g_string_chunk_insert_const(t->out->strings, value)};
}

void emit_spelled(Translator *t, const char *spelling, const Operand *operands, unsigned count) {
    char *code = g_string_chunk_insert(t->out->strings, spelling), *size = strstr(code, "bW");
    if (size) {
        g_autofree char *sized =
            g_strdup_printf("%.*sb%u%s", (int)(size - code), code, t->wave_size, size + 2);
        code = g_string_chunk_insert(t->out->strings, sized);
    }
    if (!instruction_decode(code, &t->place, &t->out->instructions))
        reject(t, "too many operands");
    Instruction *instruction = &VEC_LAST(t->out->instructions);
    instruction->opcode = opcode_named(current_name(t, instruction->opcode->name));
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i], spelled = *operand;
        int64_t index = *spelled.text == '$' ? g_ascii_strtoll(spelled.text + 1, NULL, 10) : -1;
        if (g_str_equal(spelled.text, "exec") || g_str_equal(spelled.text, "vcc"))
            operand->count = t->wave_size / 32;
        if (index < 0)
            continue;
        if (index >= count) {
            reject(t, "too few operands");
            continue;
        }
        *operand = operands[index];
        operand->negated ^= spelled.negated;
        operand->absolute |= spelled.absolute;
    }
}

void emit_pseudo(Translator *t, const char *name, const Operand *operands, unsigned count) {
    char whole[48];
    bool is_store = g_str_has_prefix(name, "store");
    bool is_vector = count && (is_store || is_vector_register(operands[0]));
    g_snprintf(whole, sizeof whole, "%c_mir_%s", is_vector ? 'v' : 's', name);
    begin_real(t, whole, count && !is_store && !g_str_equal(name, "uniform"));
    for (unsigned i = 0; i < count; i++)
        add_operand(t, operands[i]);
}

void emit_jump(Translator *t, const char *name, uint32_t block) {
    VEC_PUSH(t->jumps, (Jump){t->out->instructions.count, .block = block});
    begin_real(t, name, 0);
}

// All its dwords, as plain bits.
static Operand unmasked(Operand operand) {
    operand.bits = operand.is_mask ? 32 * operand.count : operand.bits;
    operand.is_mask = false;
    return operand;
}

void emit_undefined(Translator *t, Operand operand) {
    operand = unmasked(operand);
    for (unsigned low = 0, bits; operand.kind == OPERAND_REGISTER && low < operand.bits;
         low += bits) {
        bits = MIN(32 - (operand.low + low) % 32, operand.bits - low);
        PSEUDO(t, "undefined", field_of(t, operand, low, bits));
    }
}

static bool is_scc(Operand operand) {
    return operand.kind == OPERAND_REGISTER && operand.location == LOCATION_SCC;
}

// The DAG means a lane mask by a copy of SCC, until si-fix-sgpr-copies. GlobalISel means 0 or 1.
static bool copy_scc(Translator *t, Operand to, Operand from) {
    bool means_mask = !t->is_generic && t->mir->is_ssa && g_hash_table_size(t->mir->registers);
    if (is_scc(from)) {
        Operand value = fresh_register(t, true, means_mask ? t->wave_size : 32 * to.count);
        SPELL(t, value.count == 2 ? "s_cselect_b64 $0, $1, 0" : "s_cselect_b32 $0, $1, 0", value,
              literal(means_mask ? -1 : 1, 32));
        emit_copy(t, to, value);
    } else if (is_scc(to) && means_mask) {
        SPELL(t, "s_and_bW null, $0, exec", is_vector_register(from) ? in_mask(t, from) : from);
    } else if (is_scc(to)) {
        SPELL(t, from.count == 2 ? "s_cmp_lg_u64 $0, 0" : "s_cmp_lg_u32 $0, 0", from);
    }
    return is_scc(to) || is_scc(from);
}

// Between a lane mask and a register that holds a bit for each lane, such as a vreg_1.
static bool copy_flag(Translator *t, Operand to, Operand from) {
    bool is_plain_mask =
        from.kind == OPERAND_REGISTER && !is_vector_register(from) && from.bits == t->wave_size;
    if (to.bits == 1 && is_vector_register(to) && is_plain_mask) {
        from.is_mask = true;
        from.bits = 1;
    } else if (from.bits == 1 && is_vector_register(from) && !is_vector_register(to) &&
               to.bits == t->wave_size) {
        PSEUDO(t, "ballot", to, from);
        return true;
    }
    // A run tracks undefined values by the dword, so the rest of a vreg_1 must not stay so.
    if (to.bits == 1 && is_vector_register(to) && from.bits == 1 && from.kind == OPERAND_REGISTER &&
        !t->is_generic) {
        to.bits = 32;
        PSEUDO(t, "zext", to, from);
        return true;
    }
    if (to.bits != 1 || from.bits != 1 || to.is_mask == from.is_mask)
        return false;
    PSEUDO(t, "move", to, from);
    return true;
}

bool registers_overlap(Operand a, Operand b) {
    return a.kind == OPERAND_REGISTER && b.kind == OPERAND_REGISTER &&
           a.location < b.location + b.count && b.location < a.location + a.count;
}

void emit_copy(Translator *t, Operand to, Operand from) {
    enum { CHUNK = 64 }; // which keeps a mask in one piece
    if (to.kind == OPERAND_NONE || copy_scc(t, to, from) || copy_flag(t, to, from))
        return;
    to = unmasked(to);
    from = unmasked(from);
    if (from.kind == OPERAND_INTEGER || from.kind == OPERAND_NONE)
        from.bits = to.bits;
    if (registers_overlap(to, from) && to.location == from.location && to.low == from.low)
        return;
    // Only the narrow classes may differ in size.
    if (to.bits != from.bits && to.count != from.count && !t->is_generic)
        reject(t, "a copy of %u bits to %u", from.bits, to.bits);
    unsigned bits = MIN(to.bits, from.bits), chunks = (bits + CHUNK - 1) / CHUNK;
    bool goes_down = registers_overlap(to, from) && to.location > from.location;
    for (unsigned i = 0; i < chunks; i++) {
        unsigned low = CHUNK * (goes_down ? chunks - 1 - i : i), size = MIN(bits - low, CHUNK);
        PSEUDO(t, "move", field_of(t, to, low, size), field_of(t, from, low, size));
    }
    if (bits < to.bits)
        emit_undefined(t, field_of(t, to, bits, to.bits - bits));
}

void emit_whole_copy(Translator *t, Operand to, Operand from) {
    if (!is_vector_register(to)) {
        emit_copy(t, to, from);
        return;
    }
    for (unsigned i = 0;
         i < to.count && !(registers_overlap(to, from) && to.location == from.location); i++) {
        unsigned low = 32 * (to.location > from.location ? to.count - 1 - i : i);
        Operand source = field_of(t, from, low, 32);
        PSEUDO(t, "blend", field_of(t, to, low, 32), source, source);
    }
}

Operand in_vector_register(Translator *t, Operand operand) {
    if (is_vector_register(operand) && (!operand.low || operand.half))
        return operand;
    Operand copy = fresh_register(t, false, operand.bits);
    emit_copy(t, copy, operand);
    return copy;
}

Operand in_mask(Translator *t, Operand condition) {
    if (condition.is_mask || condition.bits != 1)
        return condition;
    Operand mask = fresh_mask(t);
    PSEUDO(t, "move", mask, condition);
    return mask;
}
