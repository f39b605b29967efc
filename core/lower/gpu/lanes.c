// amdgcn's cross-lane intrinsics. What the hardware would take from a lane that is not active is
// poison, unless the instruction defines it.
#include "core/lower/gpu/gpu.h"

static unsigned wave_size(Lowering *l) {
    l->pair->interface->reads_wave_size = true;
    return l->pair->options.wave_size;
}

static Reg in_any_lane(Lowering *l, Reg condition) {
    return is_constant(l, condition, 0) ? l->no : is_nonzero(l, ballot_of(l, condition));
}

static Reg bit_of(Lowering *l, Reg mask, Reg index) {
    return slice(l, binary(l, OP_LSHR, mask, resize(l, index, width_of(l, mask))), 0, 1);
}

static Reg is_active(Lowering *l, Reg lane) {
    return from_lane(l, l->yes, lane);
}

// `lane` is 0 for the first active one.
static Scalar read_scalar(Lowering *l, Scalar from, Reg lane) {
    Scalar result = from;
    result.poison = passed_poison(l, from);
    Reg *parts[] = {&result.value, &result.poison, &result.object, &result.from_undef};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (*parts[i])
            *parts[i] = lane ? from_lane(l, *parts[i], lane) : unary(l, OP_READ_FIRST, *parts[i]);
    return result;
}

// What lives in a scalar register is poison unless all lanes agree on it.
static Scalar as_uniform(Lowering *l, Scalar own) {
    if (wave_is_constant(&l->builder, own.value, NULL))
        return own;
    Reg strays = differ(l, own.value, unary(l, OP_READ_FIRST, own.value));
    own.poison = in_any_lane(l, either(l, passed_poison(l, own), strays));
    return own;
}

static Scalar uniform_operand(Lowering *l, const Operation *op, unsigned index) {
    return as_uniform(l, operand(l, op, index).at[0]);
}

// A result that all lanes' values of `own` go into.
static Scalars gathered(Lowering *l, WaveType type, Reg value, Scalar own) {
    Scalar result = scalar_of(l, type, value);
    result.poison = in_any_lane(l, passed_poison(l, own));
    result.from_undef = own.from_undef ? in_any_lane(l, own.from_undef) : 0;
    return one_scalar(l, result);
}

static Scalars mask_of(Lowering *l, const Operation *op, Scalar condition) {
    WaveType type = op->shape->types[0];
    return gathered(l, type, resize(l, ballot_of(l, condition.value), type.width), condition);
}

static Scalars ballot(Lowering *l, const Operation *op) {
    return mask_of(l, op, operand(l, op, 0).at[0]);
}

static Scalars compare_across(Lowering *l, const Operation *op) {
    Scalar a = operand(l, op, 0).at[0], b = operand(l, op, 1).at[0];
    uint64_t predicate = immediate(op, 2);
    bool is_float = op->rule->detail;
    if (is_float ? predicate > LLVMRealPredicateTrue
                 : predicate < LLVMIntEQ || predicate > LLVMIntSLE)
        return poison_of(l, op->shape);
    Scalar holds = scalar_of(l, integer_type(1),
                             is_float ? compare_floats(l, predicate, a, b)
                                      : compare_integers(l, predicate, a.value, b.value));
    inherit(l, &holds, a);
    inherit(l, &holds, b);
    return mask_of(l, op, holds);
}

static Scalars inverse_ballot(Lowering *l, const Operation *op) {
    Scalar mask = uniform_operand(l, op, 0);
    Scalar result = scalar_of(l, integer_type(1), bit_of(l, mask.value, lane_id(l)));
    inherit(l, &result, mask);
    return one_scalar(l, result);
}

static Scalars read_first_lane(Lowering *l, const Operation *op) {
    Scalars result = operand(l, op, 0);
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = read_scalar(l, result.at[i], 0);
    return result;
}

static Reg within_wave(Lowering *l, Reg lane) {
    return binary_with(l, OP_AND, lane, wave_size(l) - 1);
}

// Where each lane reads, and what it gets instead.
typedef struct {
    Reg lane;
    Reg valid;        // else it reads nothing
    Scalars fallback; // for a lane that reads nothing, or reads one that is not active
    Scalar control;   // whose poison spoils everything
} Route;

Scalars read_if_active(Lowering *l, Scalars from, Reg lane, Scalars inactive) {
    for (uint32_t i = 0; i < from.count; i++)
        from.at[i] =
            select_scalar(l, is_active(l, lane), read_scalar(l, from.at[i], lane), inactive.at[i]);
    return from;
}

// The lane's own, which in whole-wave mode need not be one that runs.
static Scalars own_operand(Lowering *l, const Operation *op, unsigned index) {
    return l->whole_wave_lane
               ? whole_wave_value(l, LLVMGetOperand(op->handle, index), l->whole_wave_lane - 1)
               : operand(l, op, index);
}

static Scalars follow(Lowering *l, const Operation *op, unsigned index, Route route) {
    bool is_whole = l->whole_wave_lane;
    Scalars from = is_whole ? whole_wave_value_at(l, LLVMGetOperand(op->handle, index), route.lane)
                            : operand(l, op, index);
    Reg arrives = is_whole ? route.valid : both(l, route.valid, is_active(l, route.lane));
    for (uint32_t i = 0; i < from.count; i++) {
        Scalar theirs = is_whole ? from.at[i] : read_scalar(l, from.at[i], route.lane);
        from.at[i] = select_scalar(l, arrives, theirs, route.fallback.at[i]);
        inherit(l, &from.at[i], route.control);
    }
    return from;
}

static Scalars zero_like(Lowering *l, const Operation *op) {
    return value_as_is(l, LLVMConstNull(LLVMTypeOf(op->handle)));
}

static Scalars read_lane(Lowering *l, const Operation *op) {
    Scalar lane = uniform_operand(l, op, 1);
    return follow(l, op, 0,
                  (Route){within_wave(l, lane.value), l->yes, poison_of(l, op->shape), lane});
}

static Scalars write_lane(Lowering *l, const Operation *op) {
    Scalars written = operand(l, op, 0), result = own_operand(l, op, 2);
    Scalar lane = uniform_operand(l, op, 1);
    Reg is_mine = binary(l, OP_EQ, lane_id(l), within_wave(l, lane.value));
    for (uint32_t i = 0; i < result.count; i++) {
        result.at[i] = select_scalar(l, is_mine, as_uniform(l, written.at[i]), result.at[i]);
        inherit(l, &result.at[i], lane);
    }
    return result;
}

static Scalar count_lower_lanes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg own = binary(l, OP_SHL, constant(l, 64, 1), resize(l, lane_id(l), 64));
    Reg lower = slice(l, binary_with(l, OP_SUB, own, 1), op->rule->detail, 32);
    return scalar_of(
        l, op->type,
        binary(l, OP_ADD, unary(l, OP_POPCOUNT, both(l, in[0].value, lower)), in[1].value));
}

// The lane in the same aligned group of `size` as this one.
static Reg in_group(Lowering *l, unsigned size, Reg index) {
    return either(l, binary_with(l, OP_AND, lane_id(l), ~(Bits)(size - 1)),
                  binary_with(l, OP_AND, index, size - 1));
}

// Each lane of a group takes its own field of `selectors`.
static Reg permuted(Lowering *l, unsigned size, unsigned field_width, Reg selectors) {
    Reg shift = binary_with(l, OP_MUL, binary_with(l, OP_AND, lane_id(l), size - 1), field_width);
    Reg field = binary(l, OP_LSHR, selectors, resize(l, shift, width_of(l, selectors)));
    return in_group(l, size, resize(l, field, 32));
}

// gfx10 and gfx11 keep ds_bpermute within 32 lanes. With no processor named, either may be so.
static Reg permutes_in_halves(Lowering *l) {
    const char *cpu = string_attribute(l->function, "target-cpu");
    cpu = cpu && *cpu ? cpu : l->pair->options.cpu;
    if (cpu && g_str_has_prefix(cpu, "gfx"))
        return constant(l, 1, g_str_has_prefix(cpu, "gfx10") || g_str_has_prefix(cpu, "gfx11"));
    if (wave_size(l) == 32 || !l->pair->sides[TARGET])
        return l->no;
    return read_state(l, (WaveInput){"bpermute.halves", "ds_bpermute stays within 32 lanes",
                                     INPUT_ID, integer_type(1), .uniform = true});
}

static Scalars backward_permute(Lowering *l, const Operation *op) {
    Scalar address = own_operand(l, op, 0).at[0];
    Reg index = binary_with(l, OP_LSHR, address.value, 2);
    Reg lane =
        pick(l, permutes_in_halves(l), in_group(l, 32, index), in_group(l, wave_size(l), index));
    return follow(l, op, 1, (Route){lane, l->yes, zero_like(l, op), address});
}

static Scalars swizzle(Lowering *l, const Operation *op) {
    uint64_t pattern = immediate(op, 1) & 0xffff;
    if (pattern >= 0xc000)
        unsupported(l, "ds_swizzle's rotate and FFT modes");
    Reg kept = binary_with(l, OP_AND, lane_id(l), pattern);
    Reg mixed = binary_with(l, OP_XOR, binary_with(l, OP_OR, kept, pattern >> 5), pattern >> 10);
    Reg lane = pattern >> 15 ? permuted(l, 4, 2, constant(l, 32, pattern)) : in_group(l, 32, mixed);
    return follow(l, op, 0, (Route){.lane = lane, l->yes, zero_like(l, op)});
}

static Route dpp_route(Lowering *l, uint64_t control) {
    Reg lane = lane_id(l), in_row = binary_with(l, OP_AND, lane, 15);
    Reg after = binary_with(l, OP_ADD, lane, 1), before = binary_with(l, OP_SUB, lane, 1);
    unsigned amount = control & 15;
    Reg up = binary_with(l, OP_ADD, lane, amount), down = binary_with(l, OP_SUB, lane, amount);
    if (control <= 0xff)
        return (Route){.lane = permuted(l, 4, 2, constant(l, 32, control)), l->yes};
    switch (control >> 4 == 0x13 || control >> 4 == 0x14 ? control : control >> 4) {
    case 0x10: // row_shl
        return (Route){.lane = up, binary_with(l, OP_ULT, in_row, 16 - amount)};
    case 0x11: // row_shr
        return (Route){.lane = down, is_at_least(l, in_row, amount)};
    case 0x12: // row_ror
        return (Route){.lane = in_group(l, 16, down), l->yes};
    case 0x15: // row_share
        return (Route){.lane = in_group(l, 16, constant(l, 32, amount)), l->yes};
    case 0x16: // row_xmask
        return (Route){.lane = binary_with(l, OP_XOR, lane, amount), l->yes};
    case 0x130: // wave_shl
        return (Route){.lane = within_wave(l, after), binary_with(l, OP_ULT, after, wave_size(l))};
    case 0x134: // wave_rol
        return (Route){.lane = within_wave(l, after), l->yes};
    case 0x138: // wave_shr
        return (Route){.lane = within_wave(l, before), is_nonzero(l, lane)};
    case 0x13c: // wave_ror
        return (Route){.lane = within_wave(l, before), l->yes};
    case 0x140: // row_mirror
        return (Route){.lane = binary_with(l, OP_XOR, lane, 15), l->yes};
    case 0x141: // row_half_mirror
        return (Route){.lane = binary_with(l, OP_XOR, lane, 7), l->yes};
    case 0x142: // row_bcast:15
        return (Route){.lane = binary(l, OP_SUB, before, in_row), is_at_least(l, lane, 16)};
    case 0x143: // row_bcast:31
        return (Route){.lane = constant(l, 32, 31), is_at_least(l, lane, 32)};
    default:
        unsupported(l, "the DPP control %#x", (unsigned)control);
        return (Route){.lane = lane, l->yes};
    }
}

// The operands are [old,] source, control, row mask, bank mask, bound_ctrl.
static Scalars data_parallel(Lowering *l, const Operation *op) {
    unsigned first = op->rule->detail;
    Scalars old = first ? own_operand(l, op, 0) : poison_of(l, op->shape);
    Route route = dpp_route(l, immediate(op, first + 1));
    route.lane = within_wave(l, route.lane);
    route.fallback = immediate(op, first + 4) ? zero_like(l, op) : old;
    Scalars result = follow(l, op, first, route);
    Reg row = binary_with(l, OP_LSHR, lane_id(l), 4);
    Reg bank = binary_with(l, OP_AND, binary_with(l, OP_LSHR, lane_id(l), 2), 3);
    uint64_t rows = immediate(op, first + 2) & 15, banks = immediate(op, first + 3) & 15;
    Reg writes = both(l, rows == 15 ? l->yes : bit_of(l, constant(l, 32, rows), row),
                      banks == 15 ? l->yes : bit_of(l, constant(l, 32, banks), bank));
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = select_scalar(l, writes, result.at[i], old.at[i]);
    return result;
}

static Scalars data_parallel_8(Lowering *l, const Operation *op) {
    Reg lane = permuted(l, 8, 3, constant(l, 32, immediate(op, 1)));
    return follow(l, op, 0, (Route){.lane = lane, l->yes, zero_like(l, op)});
}

// The operands are old, source, two words of selectors, fetch_inactive, bound_ctrl.
static Scalars permute_rows(Lowering *l, const Operation *op) {
    Scalar low = uniform_operand(l, op, 2), high = uniform_operand(l, op, 3);
    Reg lane = permuted(l, 16, 4, join(l, high.value, low.value));
    inherit(l, &low, high);
    Scalars fallback = immediate(op, 4)   ? poison_of(l, op->shape)
                       : immediate(op, 5) ? zero_like(l, op)
                                          : own_operand(l, op, 0);
    return follow(l, op, 1,
                  (Route){binary_with(l, OP_XOR, lane, op->rule->detail), l->yes, fallback, low});
}

// In wave32 the instruction does nothing, so the result is whatever its register held.
static Scalars swap_halves(Lowering *l, const Operation *op) {
    if (wave_size(l) == 32)
        caveat(l, CAVEAT_HARDWARE, NO_WITNESS, "the result of permlane64 is open in wave32");
    Reg lane = within_wave(l, binary_with(l, OP_XOR, lane_id(l), 32));
    return follow(l, op, 0, (Route){.lane = lane, l->yes, poison_of(l, op->shape)});
}

static Scalars reduce_wave(Lowering *l, const Operation *op) {
    const Rule *rule = op->rule;
    Scalar own = operand(l, op, 0).at[0];
    bool repeats_count = rule->primitive == OP_ADD || rule->primitive == OP_XOR;
    Reg total = repeats_count ? constant_like(l, own.value, 0) : unary(l, OP_READ_FIRST, own.value);
    Reg active = ballot_of(l, l->yes);
    for (unsigned lane = 0; lane < wave_size(l); lane++) {
        Reg theirs = from_lane(l, own.value, constant(l, 32, lane));
        total = pick(l, slice(l, active, lane, 1),
                     combine_integers(l, rule->primitive, rule->detail, total, theirs), total);
    }
    return gathered(l, own.type, total, own);
}

bool follows_lanes(const Rule *rule) {
    return rule->whole == read_lane || rule->whole == write_lane ||
           rule->whole == backward_permute || rule->whole == swizzle ||
           rule->whole == data_parallel || rule->whole == data_parallel_8 ||
           rule->whole == permute_rows || rule->whole == swap_halves;
}

static Scalars whole_quads(Lowering *l, const Operation *op) {
    unsupported(l, "a mode in which inactive lanes run");
    return poison_of(l, op->shape);
}

#define ACROSS(name, handler, primitive, detail)                                                   \
    {0, "amdgcn." name, NULL, handler, primitive, detail, RULE_CONVERGENT}

const Rule lane_rules[] = {
    ACROSS("ballot", ballot, 0, 0),
    ACROSS("icmp", compare_across, 0, false),
    ACROSS("fcmp", compare_across, 0, true),
    ACROSS("inverse.ballot", inverse_ballot, 0, 0),
    ACROSS("readfirstlane", read_first_lane, 0, 0),
    ACROSS("readlane", read_lane, 0, 0),
    ACROSS("writelane", write_lane, 0, 0),
    ACROSS("ds.bpermute", backward_permute, 0, 0),
    ACROSS("ds.swizzle", swizzle, 0, 0),
    ACROSS("mov.dpp", data_parallel, 0, 0),
    ACROSS("update.dpp", data_parallel, 0, 1),
    ACROSS("mov.dpp8", data_parallel_8, 0, 0),
    ACROSS("permlane16", permute_rows, 0, 0),
    ACROSS("permlanex16", permute_rows, 0, 16),
    ACROSS("permlane64", swap_halves, 0, 0),
    ACROSS("wave.reduce.add", reduce_wave, OP_ADD, 0),
    ACROSS("wave.reduce.and", reduce_wave, OP_AND, 0),
    ACROSS("wave.reduce.or", reduce_wave, OP_OR, 0),
    ACROSS("wave.reduce.xor", reduce_wave, OP_XOR, 0),
    ACROSS("wave.reduce.min", reduce_wave, OP_SLT, false),
    ACROSS("wave.reduce.max", reduce_wave, OP_SLT, true),
    ACROSS("wave.reduce.umin", reduce_wave, OP_ULT, false),
    ACROSS("wave.reduce.umax", reduce_wave, OP_ULT, true),
    ACROSS("strict.wqm", whole_quads, 0, 0),
    ACROSS("wqm", whole_quads, 0, 0),
    {.intrinsic = "amdgcn.mbcnt.lo", .each = count_lower_lanes, .detail = 0},
    {.intrinsic = "amdgcn.mbcnt.hi", .each = count_lower_lanes, .detail = 32},
    {0},
};
