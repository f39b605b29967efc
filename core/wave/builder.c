#include "core/wave/builder.h"

#include "core/support/rng.h"
#include "core/wave/verify.h"

// Growing from nothing would be a large part of what a small program costs.
enum { FIRST_REGISTERS = 192, FIRST_ORIGINS = 64, FIRST_BLOCKS = 16, FIRST_INSTS = 32 };

#define VEC_START(vec, room)                                                                       \
    ((vec).capacity = (room), (vec).at = g_malloc((room) * sizeof *(vec).at))

static WaveRegister *info_of(const WaveBuilder *builder, Reg reg) {
    return &builder->program->registers.at[reg];
}

static unsigned width_of(const WaveBuilder *builder, Reg reg) {
    return info_of(builder, reg)->width;
}

static inline Reg new_register(WaveBuilder *builder, unsigned width, WaveRegister info) {
    g_assert(width >= 1 && width <= MAX_WIDTH);
    info.width = width;
    VEC_PUSH(builder->program->registers, info);
    return builder->program->registers.count - 1;
}

static inline void append(WaveBuilder *builder, WaveInst inst) {
    inst.origin = builder->origin;
    WaveBlock *block = &builder->program->blocks.at[builder->block];
    if (!block->insts.at)
        VEC_START(block->insts, FIRST_INSTS);
    VEC_PUSH(block->insts, inst);
}

WaveBuilder wave_begin(WaveInterface *interface, const char *name, unsigned wave_size) {
    WaveBuilder builder = {.program = g_new0(WaveProgram, 1)};
    VEC_START(builder.program->registers, FIRST_REGISTERS);
    VEC_START(builder.program->origins, FIRST_ORIGINS);
    VEC_START(builder.program->blocks, FIRST_BLOCKS);
    builder.program->interface = interface;
    builder.program->name = wave_intern(&builder, name);
    builder.program->wave_size = wave_size;
    VEC_PUSH(builder.program->registers, (WaveRegister){.constant = true});
    wave_set_origin(&builder, (WaveOrigin){0});
    wave_new_block(&builder, NULL);
    return builder;
}

void wave_abandon(WaveBuilder *builder) {
    g_clear_pointer(&builder->program, wave_program_free);
    word_map_clear(&builder->constants);
}

const char *wave_intern(WaveBuilder *builder, const char *text) {
    return text ? g_string_chunk_insert(builder->program->interface->strings, text) : NULL;
}

void wave_set_origin(WaveBuilder *builder, WaveOrigin origin) {
    builder->origin = builder->program->origins.count;
    VEC_PUSH(builder->program->origins, origin);
}

uint32_t wave_new_block(WaveBuilder *builder, const char *name) {
    VEC_PUSH(builder->program->blocks, (WaveBlock){.name = wave_intern(builder, name)});
    return builder->program->blocks.count - 1;
}

void wave_jump(WaveBuilder *builder, uint32_t target) {
    WaveBlock *block = &builder->program->blocks.at[builder->block];
    block->exit = EXIT_JUMP;
    block->targets[0] = target;
}

// A constant condition stays a branch: its dead edge still shapes the cycles, and so which lanes
// meet.
void wave_branch(WaveBuilder *builder, Reg condition, uint32_t if_true, uint32_t if_false) {
    g_assert(width_of(builder, condition) == 1);
    WaveBlock *block = &builder->program->blocks.at[builder->block];
    block->exit = EXIT_BRANCH;
    block->condition = condition;
    block->targets[0] = if_true;
    block->targets[1] = if_false;
}

// Constants are shared through their hash; two that collide merely go unshared.
Reg wave_constant(WaveBuilder *builder, unsigned width, Bits value) {
    value &= bits_ones(width);
    uint64_t key = hash_combine(hash_combine(width, (uint64_t)value), (uint64_t)(value >> 64));
    Reg reg = GPOINTER_TO_UINT(word_map_get(&builder->constants, key));
    if (width_of(builder, reg) == width && info_of(builder, reg)->value == value)
        return reg;
    reg = new_register(builder, width, (WaveRegister){.value = value, .constant = true});
    word_map_set(&builder->constants, key, GUINT_TO_POINTER(reg));
    return reg;
}

Reg wave_unobservable(WaveBuilder *builder, unsigned width) {
    return new_register(builder, width, (WaveRegister){.constant = true, .unobservable = true});
}

bool wave_is_constant(const WaveBuilder *builder, Reg reg, Bits *value) {
    if (value)
        *value = info_of(builder, reg)->value;
    return info_of(builder, reg)->constant;
}

static bool equals(const WaveBuilder *builder, Reg reg, Bits value) {
    return info_of(builder, reg)->constant && info_of(builder, reg)->value == value;
}

Reg wave_variable(WaveBuilder *builder, unsigned width) {
    return new_register(builder, width, (WaveRegister){.variable = true});
}

void wave_assign(WaveBuilder *builder, Reg variable, Reg value) {
    g_assert(info_of(builder, variable)->variable);
    g_assert(width_of(builder, variable) == width_of(builder, value));
    if (variable != value)
        append(builder, (WaveInst){.op = OP_COPY, .result = variable, .in = {value}});
}

// The register that already holds the result, or 0.
static Reg find_identity(WaveBuilder *builder, const WaveInst *inst, unsigned width) {
    Reg a = inst->in[0], b = inst->in[1], c = inst->in[2];
    if (wave_ops[inst->op].properties & OP_IS_COMMUTES && info_of(builder, a)->constant)
        a = inst->in[1], b = inst->in[0];
    switch (inst->op) {
    case OP_AND:
        return equals(builder, b, 0) ? b : a == b || equals(builder, b, bits_ones(width)) ? a : 0;
    case OP_OR:
        return equals(builder, b, bits_ones(width)) ? b : a == b || equals(builder, b, 0) ? a : 0;
    case OP_MUL:
        return equals(builder, b, 0) ? b : equals(builder, b, 1) ? a : 0;
    case OP_ADD:
    case OP_SUB:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
    case OP_CHOICE:
    case OP_APPROXIMATE:
    case OP_DISPUTED:
        return equals(builder, b, 0) ? a : 0;
    case OP_SELECT:
        return b == c || equals(builder, a, 1) ? b : equals(builder, a, 0) ? c : 0;
    case OP_COPY:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_EXTRACT:
        return width == width_of(builder, a) ? a : 0;
    case OP_PASS_POISON:
    case OP_READ_FIRST:
        return equals(builder, a, 0) ? a : 0;
    default:
        return 0;
    }
}

Reg wave_emit(WaveBuilder *builder, WaveOp op, unsigned width, uint32_t imm, Reg a, Reg b, Reg c) {
    WaveInst inst = {.op = op, .in = {a, b, c}, .imm = imm};
    if (!wave_widths_fit(builder->program, &inst, width))
        g_error("%s of widths %u, %u, %u cannot give %u bits", wave_ops[op].name,
                width_of(builder, a), width_of(builder, b), width_of(builder, c), width);
    Reg same = find_identity(builder, &inst, width);
    if (same && !info_of(builder, same)->variable)
        return same;
    Bits x, y, z;
    if (same)
        inst = (WaveInst){.op = OP_COPY, .in = {same}};
    else if (wave_ops[op].properties & OP_IS_PURE && wave_is_constant(builder, a, &x) &&
             wave_is_constant(builder, b, &y) && wave_is_constant(builder, c, &z))
        return wave_constant(
            builder, width, wave_evaluate((PureOp){op, width, width_of(builder, a), imm}, x, y, z));
    inst.result = new_register(builder, width, (WaveRegister){0});
    append(builder, inst);
    return inst.result;
}

Reg wave_float(WaveBuilder *builder, WaveOp op, FloatFormat format, Reg a, Reg b, Reg c) {
    unsigned width = wave_ops[op].properties & OP_IS_TEST ? 1 : width_of(builder, a);
    return wave_emit(builder, op, width, format, a, b, c);
}

Reg wave_binary(WaveBuilder *builder, WaveOp op, Reg a, Reg b) {
    unsigned width = wave_ops[op].properties & OP_IS_TEST ? 1 : width_of(builder, a);
    return wave_emit(builder, op, width, 0, a, b, 0);
}

Reg wave_unary(WaveBuilder *builder, WaveOp op, Reg a) {
    return wave_binary(builder, op, a, 0);
}

Reg wave_select(WaveBuilder *builder, Reg condition, Reg if_true, Reg if_false) {
    return wave_emit(builder, OP_SELECT, width_of(builder, if_true), 0, condition, if_true,
                     if_false);
}

Reg wave_extract(WaveBuilder *builder, Reg a, unsigned low, unsigned width) {
    return wave_emit(builder, OP_EXTRACT, width, low, a, 0, 0);
}

Reg wave_concat(WaveBuilder *builder, Reg high, Reg low) {
    return wave_emit(builder, OP_CONCAT, width_of(builder, high) + width_of(builder, low), 0, high,
                     low, 0);
}

Reg wave_resize(WaveBuilder *builder, Reg a, unsigned width, bool is_signed) {
    WaveOp op = width <= width_of(builder, a) ? OP_EXTRACT : is_signed ? OP_SEXT : OP_ZEXT;
    return wave_emit(builder, op, width, 0, a, 0, 0);
}

Reg wave_input(WaveBuilder *builder, uint32_t index, WavePart part) {
    const WaveInput *input = &builder->program->interface->inputs.at[index];
    if (part == PART_POISON && !input->may_be_poison)
        return wave_constant(builder, 1, 0);
    if (part == PART_OBJECT && input->object != OBJECT_NONE)
        return wave_constant(builder, OBJECT_WIDTH, input->object);
    return wave_emit(builder, OP_INPUT, wave_part_width(input->type, part),
                     wave_input_imm(index, part), 0, 0, 0);
}

static unsigned access_width(WaveAccess access) {
    return access.bytes * wave_cell_width(access.plane);
}

Reg wave_load(WaveBuilder *builder, WaveAccess access, Reg object, Reg address, Reg when) {
    VEC_PUSH(builder->program->accesses, access);
    return wave_emit(builder, OP_LOAD, access_width(access), builder->program->accesses.count - 1,
                     object, address, when);
}

void wave_store(WaveBuilder *builder, WaveAccess access, Reg object, Reg address, Reg when,
                Reg value) {
    g_assert(width_of(builder, value) == access_width(access) && width_of(builder, address) == 64);
    append(builder, (WaveInst){.op = OP_STORE,
                               .in = {object, address, when, value},
                               .imm = builder->program->accesses.count});
    VEC_PUSH(builder->program->accesses, access);
}

void wave_forget(WaveBuilder *builder, unsigned object) {
    append(builder, (WaveInst){.op = OP_FORGET, .imm = object});
}

WaveScalar wave_call_result(WaveBuilder *builder, WaveType type) {
    WaveScalar result = {.type = type};
    result.value = new_register(builder, type.width, (WaveRegister){0});
    result.poison = new_register(builder, 1, (WaveRegister){0});
    if (type.kind == TYPE_POINTER)
        result.object = new_register(builder, OBJECT_WIDTH, (WaveRegister){0});
    return result;
}

void wave_call(WaveBuilder *builder, WaveCall call) {
    append(builder, (WaveInst){.op = OP_CALL, .imm = builder->program->calls.count});
    VEC_PUSH(builder->program->calls, call);
}

void wave_synchronize(WaveBuilder *builder, WaveOp op, uint32_t imm) {
    append(builder, (WaveInst){.op = op, .imm = imm});
}

void wave_count_instruction(WaveBuilder *builder, Reg mask) {
    WaveProgram *program = builder->program;
    if (!program->stretches.count || VEC_LAST(program->stretches).block != builder->block ||
        (mask && mask != builder->stretch_mask)) {
        if (mask)
            append(builder, (WaveInst){OP_REACHED, .in = {mask}, .imm = program->stretches.count});
        VEC_PUSH(program->stretches, (WaveStretch){builder->block, builder->origin, 0, mask != 0});
        builder->stretch_mask = mask;
    }
    VEC_LAST(program->stretches).instructions++;
}

void wave_stop_if(WaveBuilder *builder, WaveOp op, Reg condition, const char *reason) {
    g_assert(width_of(builder, condition) == 1);
    if (equals(builder, condition, 0))
        return;
    append(builder,
           (WaveInst){.op = op, .in = {condition}, .imm = builder->program->reasons.count});
    VEC_PUSH(builder->program->reasons, wave_intern(builder, reason));
}

void wave_add_caveat(WaveBuilder *builder, CaveatKind kind, RulesOut rules_out, const char *what) {
    VEC_EACH (known, builder->program->caveats)
        if (known->kind == kind && known->rules_out == rules_out)
            return;
    VEC_PUSH(builder->program->caveats,
             (WaveCaveat){kind, rules_out, wave_intern(builder, what), builder->origin});
}

Reg wave_disputed(WaveBuilder *builder, Reg value, Reg when, const char *reason) {
    VEC_PUSH(builder->program->reasons, wave_intern(builder, reason));
    return wave_emit(builder, OP_DISPUTED, width_of(builder, value),
                     builder->program->reasons.count - 1, value, when, 0);
}
