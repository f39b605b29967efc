// Pure primitives on all lanes at once. The loops are written for the compiler to vectorise; what
// has no such loop goes lane by lane through wave_evaluate().
#include "core/wave/executor.h"

#include <string.h>

INLINED bool on_flags(WaveOp op, LaneMask a, LaneMask b, LaneMask c, LaneMask *result) {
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
INLINED bool compare_rows(const WaveInst *inst, Rows rows, uint64_t *restrict top) {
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
    case OP_UMUL_WRAPS:
        if (rows.operand_width <= 32) {
            FOR_LANES(top[i] = -(uint64_t)(a[i] * b[i] >> rows.operand_width != 0));
        }
        FOR_LANES(top[i] = -(uint64_t)__builtin_mul_overflow(a[i] << up, b[i], &(uint64_t){0}));
    case OP_SMUL_WRAPS:
        FOR_LANES(top[i] = -(uint64_t)__builtin_mul_overflow(
                      (int64_t)(a[i] << up), (int64_t)(b[i] << up) >> up, &(int64_t){0}));
    case OP_EXTRACT:
        FOR_LANES(top[i] = a[i] << (63 - inst->imm));
    default:
        return false;
    }
}

INLINED bool from_flag(WaveOp op, Rows rows, uint64_t *restrict out) {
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

INLINED bool on_rows(const WaveInst *inst, Rows rows, uint64_t *restrict out) {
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
    case OP_UDIV:
        FOR_LANES(out[i] = b[i] ? a[i] / b[i] : ones);
    case OP_UREM:
        FOR_LANES(out[i] = b[i] ? a[i] % b[i] : a[i]);
    case OP_POPCOUNT:
        FOR_LANES(out[i] = __builtin_popcountll(a[i]));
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

// A test leaves its answers in the top bits.
INLINED bool compute_rows(const WaveInst *inst, Rows rows, uint64_t *restrict out) {
    if (rows.width > 64 || rows.operand_width > 64)
        return wide_rows(inst->op, inst->imm, &rows, out);
    if (inst->op >= OP_FNEG)
        return float_rows(inst->op, inst->imm, &rows, out);
    if (rows.width == 1)
        return compare_rows(inst, rows, out);
    return rows.operand_width == 1 ? from_flag(inst->op, rows, out) : on_rows(inst, rows, out);
}

INLINED bool execute_rows(Executor *executor, const WaveInst *inst, Rows rows) {
    uint64_t *result = register_words(executor, inst->result), scratch[2 * MAX_LANES];
    const WaveRegister *info = &executor->program->registers.at[inst->result];
    LaneMask flags = 0, active = executor->active;
    if (rows.width == 1 && rows.operand_width == 1)
        return false;
    // One lane is quicker by itself, and in an atomic it must leave the others alone.
    bool masked =
        info->outlives_mask && active != UINT64_MAX && !executor->program->is_machine_code;
    if (!(active & (active - 1)) ||
        !compute_rows(inst, rows, masked || rows.width == 1 ? scratch : result))
        return false;
    if (rows.width == 1) {
        for (unsigned i = 0; i < MAX_LANES; i++)
            flags |= scratch[i] >> 63 << i;
        *result = blend(active, flags, *result);
        return true;
    }
    for (unsigned row = 0; masked && row < words_for(rows.width); row += MAX_LANES)
        for (unsigned i = 0; i < MAX_LANES; i++)
            result[row + i] = blend(-(active >> i & 1), scratch[row + i], result[row + i]);
    return true;
}

// A flag that decides the result by itself hides the taint of the other operands.
INLINED LaneMask result_taint(const Executor *executor, const WaveInst *inst, Rows rows) {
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

INLINED Rows rows_of(const Executor *executor, const WaveInst *inst) {
    return (Rows){register_words(executor, inst->in[0]), register_words(executor, inst->in[1]),
                  register_words(executor, inst->in[2]),
                  wave_width(executor->program, inst->result),
                  wave_width(executor->program, inst->in[0])};
}

VECTORISED static void execute_on_lanes(Executor *executor, const WaveInst *inst) {
    Rows rows = rows_of(executor, inst);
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

// Half of all primitives are on flags alone, and take less time than it takes to set up the loops.
void execute_pure(Executor *executor, const WaveInst *inst) {
    Rows rows = rows_of(executor, inst);
    LaneMask flags = 0;
    if (rows.width != 1 || rows.operand_width != 1 ||
        !on_flags(inst->op, *rows.a, *rows.b, *rows.c, &flags)) {
        execute_on_lanes(executor, inst);
        return;
    }
    uint64_t *result = register_words(executor, inst->result);
    set_taint(executor, inst->result, result_taint(executor, inst, rows));
    *result = blend(executor->active, flags, *result);
}
