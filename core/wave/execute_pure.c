// Pure primitives on all lanes at once. The loops are written for the compiler to vectorise; what
// has no such loop goes lane by lane through wave_evaluate().
#include "core/wave/executor.h"

#include <string.h>

#define FOR_LANES(statement)                                                                       \
    for (unsigned i = 0; i < MAX_LANES; i++) {                                                     \
        statement;                                                                                 \
    }                                                                                              \
    return true

typedef struct {
    const uint64_t *restrict a, *restrict b, *restrict c;
    unsigned width, operand_width;
} Rows;

static bool on_flags(WaveOp op, LaneMask a, LaneMask b, LaneMask c, LaneMask *result) {
    switch (op) {
    case OP_COPY:
        *result = a;
        return true;
    case OP_NOT:
        *result = ~a;
        return true;
    case OP_AND:
        *result = a & b;
        return true;
    case OP_OR:
        *result = a | b;
        return true;
    case OP_XOR:
        *result = a ^ b;
        return true;
    case OP_EQ:
        *result = ~(a ^ b);
        return true;
    case OP_SELECT:
        *result = blend(a, b, c);
        return true;
    default:
        return false;
    }
}

// Leaves each lane's answer in the top bit of its word.
static bool compare_rows(const WaveInst *inst, Rows rows, uint64_t *restrict top) {
    const uint64_t *restrict a = rows.a, *restrict b = rows.b;
    unsigned up = 64 - rows.operand_width;
    switch (inst->op) {
    case OP_EQ:
        FOR_LANES(top[i] = ~(a[i] ^ b[i]) & ((a[i] ^ b[i]) - 1));
    case OP_ULT:
        FOR_LANES(top[i] = ((~a[i] & b[i]) | (~(a[i] ^ b[i]) & (a[i] - b[i]))) << up);
    case OP_SLT:
        FOR_LANES(top[i] = ((a[i] & ~b[i]) | (~(a[i] ^ b[i]) & (a[i] - b[i]))) << up);
    case OP_UADD_WRAPS:
        FOR_LANES(top[i] = ((a[i] & b[i]) | ((a[i] | b[i]) & ~(a[i] + b[i]))) << up);
    case OP_SADD_WRAPS:
        FOR_LANES(top[i] = (~(a[i] ^ b[i]) & (a[i] ^ (a[i] + b[i]))) << up);
    case OP_SSUB_WRAPS:
        FOR_LANES(top[i] = ((a[i] ^ b[i]) & (a[i] ^ (a[i] - b[i]))) << up);
    case OP_EXTRACT:
        FOR_LANES(top[i] = a[i] << (63 - inst->imm));
    default:
        return false;
    }
}

static bool from_flag(WaveOp op, Rows rows, uint64_t *restrict out) {
    uint64_t flags = rows.a[0], ones = (uint64_t)bits_ones(rows.width);
    switch (op) {
    case OP_SELECT:
        if (flags == 0 || flags == UINT64_MAX) {
            memcpy(out, flags ? rows.b : rows.c, MAX_LANES * sizeof *out);
            return true;
        }
        FOR_LANES(out[i] = blend(-(flags >> i & 1), rows.b[i], rows.c[i]));
    case OP_ZEXT:
        FOR_LANES(out[i] = flags >> i & 1);
    case OP_SEXT:
        FOR_LANES(out[i] = -(flags >> i & 1) & ones);
    default:
        return false;
    }
}

static bool on_rows(const WaveInst *inst, Rows rows, uint64_t *restrict out) {
    const uint64_t *restrict a = rows.a, *restrict b = rows.b;
    uint64_t ones = (uint64_t)bits_ones(rows.width), width = rows.width;
    uint64_t sign = (uint64_t)bits_sign(rows.operand_width);
    unsigned imm = inst->imm, below = rows.width - rows.operand_width;
    switch (inst->op) {
    case OP_COPY:
    case OP_ZEXT:
        FOR_LANES(out[i] = a[i]);
    case OP_NOT:
        FOR_LANES(out[i] = a[i] ^ ones);
    case OP_ADD:
        FOR_LANES(out[i] = (a[i] + b[i]) & ones);
    case OP_SUB:
        FOR_LANES(out[i] = (a[i] - b[i]) & ones);
    case OP_MUL:
        FOR_LANES(out[i] = (a[i] * b[i]) & ones);
    case OP_AND:
        FOR_LANES(out[i] = a[i] & b[i]);
    case OP_OR:
        FOR_LANES(out[i] = a[i] | b[i]);
    case OP_XOR:
        FOR_LANES(out[i] = a[i] ^ b[i]);
    case OP_SHL:
        FOR_LANES(out[i] = b[i] < width ? a[i] << b[i] & ones : 0);
    case OP_LSHR:
        FOR_LANES(out[i] = b[i] < width ? a[i] >> b[i] : 0);
    case OP_ASHR:
        FOR_LANES(out[i] = (uint64_t)((int64_t)((a[i] ^ sign) - sign) >> MIN(b[i], 63)) & ones);
    case OP_SEXT:
        FOR_LANES(out[i] = ((a[i] ^ sign) - sign) & ones);
    case OP_EXTRACT:
        FOR_LANES(out[i] = a[i] >> imm & ones);
    case OP_CONCAT:
        if (below == 1)
            return false;
        FOR_LANES(out[i] = a[i] << below | b[i]);
    default:
        return false;
    }
}

static bool execute_rows(Executor *executor, const WaveInst *inst, Rows rows) {
    uint64_t *result = register_words(executor, inst->result), scratch[MAX_LANES];
    const WaveRegister *info = &executor->program->registers.at[inst->result];
    LaneMask flags = 0, active = executor->active;
    if (rows.width == 1 && rows.operand_width == 1) {
        if (!on_flags(inst->op, *rows.a, *rows.b, *rows.c, &flags))
            return false;
        *result = blend(active, flags, *result);
        return true;
    }
    // A handful of lanes is quicker one by one.
    if (rows.width > 64 || rows.operand_width > 64 || __builtin_popcountll(active) <= 3)
        return false;
    if (rows.width == 1) {
        if (!compare_rows(inst, rows, scratch))
            return false;
        for (unsigned i = 0; i < MAX_LANES; i++)
            flags |= scratch[i] >> 63 << i;
        *result = blend(active, flags, *result);
        return true;
    }
    bool masked =
        info->outlives_mask && active != UINT64_MAX && !executor->program->is_machine_code;
    uint64_t *out = masked ? scratch : result;
    if (!(rows.operand_width == 1 ? from_flag(inst->op, rows, out) : on_rows(inst, rows, out)))
        return false;
    if (masked)
        EACH_LANE (lane, active)
            result[lane] = scratch[lane];
    return true;
}

// A flag that decides the result by itself hides the taint of the other operands.
static LaneMask result_taint(const Executor *executor, const WaveInst *inst, Rows rows) {
    const LaneMask *taints = executor->taints;
    LaneMask a = taints[inst->in[0]], b = taints[inst->in[1]], c = taints[inst->in[2]];
    if (!(a | b | c))
        return 0;
    if (inst->op == OP_SELECT) {
        LaneMask same = rows.width == 1 ? ~(*rows.b ^ *rows.c) & ~b & ~c : 0;
        return (a & ~same) | blend(*rows.a, b, c);
    }
    if (inst->op == OP_AND && rows.width == 1)
        return (a & b) | (a & *rows.b) | (b & *rows.a);
    if (inst->op == OP_OR && rows.width == 1)
        return (a & b) | (a & ~*rows.b) | (b & ~*rows.a);
    return a | b | c;
}

void execute_pure(Executor *executor, const WaveInst *inst) {
    const WaveProgram *program = executor->program;
    Rows rows = {register_words(executor, inst->in[0]), register_words(executor, inst->in[1]),
                 register_words(executor, inst->in[2]), wave_width(program, inst->result),
                 wave_width(program, inst->in[0])};
    set_taint(executor, inst->result, result_taint(executor, inst, rows));
    if (execute_rows(executor, inst, rows))
        return;
    PureOp pure = {inst->op, rows.width, rows.operand_width, inst->imm};
    EACH_LANE (lane, executor->active)
        write_lane(executor, inst->result, lane,
                   wave_evaluate(pure, read_lane(executor, inst->in[0], lane),
                                 read_lane(executor, inst->in[1], lane),
                                 read_lane(executor, inst->in[2], lane)));
}

LaneMask lanes_outside(const uint64_t *words, uint64_t first, uint64_t count) {
    LaneMask lanes = 0;
    for (unsigned i = 0; i < MAX_LANES; i++)
        lanes |= (LaneMask)(words[i] - first >= count) << i;
    return lanes;
}
