// Carries the bounds of floats through a source's registers. What only moves bytes moves their
// bounds too. Any other use of a bounded float's bits taints its result.
#include "core/launch/state.h"
#include "core/support/rng.h"
#include "core/wave/floats.h"

#include <math.h>
#include <string.h>

// A tag's first byte names the format. The others hash the bounds, so that bytes of different
// floats, or of one in the wrong order, make no float.
enum { TAG_FIRST = 0x80, TAG_LATER = 0x40, TAG_REGROUPED = 4, TAG_FORMAT = 3 };
static const uint64_t each_byte = UINT64_MAX / 0xff;

static uint64_t tag_of(const FloatBounds *bounds) {
    uint64_t hash = hash_word(bounds->low + 0x9e3779b97f4a7c15 * bounds->high);
    uint64_t later = (hash & (TAG_LATER - 1) * each_byte) | TAG_LATER * each_byte;
    return (later << 8 | TAG_FIRST | (bounds->is_regrouped ? TAG_REGROUPED : 0) | bounds->format) &
           (uint64_t)bits_ones(float_width(bounds->format));
}

uint64_t tags_after_load(uint64_t tags) {
    return tags & ~((tags / TAG_FIRST & each_byte) * TAG_REGROUPED);
}

static bool decode(uint64_t low, uint64_t high, uint64_t tag, FloatBounds *bounds) {
    FloatFormat format = tag & TAG_FORMAT;
    uint64_t ones = (uint64_t)bits_ones(float_width(format));
    *bounds = (FloatBounds){low & ones, high & ones, format, tag & TAG_REGROUPED};
    return tag_of(bounds) == (tag & ones);
}

bool page_bounds(const Page *page, unsigned at, FloatBounds *bounds) {
    uint64_t planes[BOUND_PLANES];
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++)
        memcpy(&planes[plane], page->bounds[plane] + at, sizeof *planes);
    if (!decode(planes[BOUND_LOW], planes[BOUND_HIGH], planes[BOUND_TAG], bounds))
        return false;
    for (unsigned i = 0; i < float_width(bounds->format) / 8; i++)
        if (!(page->flags[at + i] & BYTE_BOUNDED))
            return false;
    return true;
}

Bits read_bound(const Wave *wave, unsigned plane, Reg reg, unsigned lane) {
    const Executor *executor = wave->executor;
    if (!(wave->bounded[reg] >> lane & 1))
        return plane == BOUND_TAG ? 0 : read_lane(executor, reg, lane);
    const uint64_t *words = wave->bounds[plane] + executor->offsets[reg];
    return wave_width(executor->program, reg) <= 64
               ? words[lane]
               : (Bits)words[MAX_LANES + lane] << 64 | words[lane];
}

void write_bounds(Wave *wave, Reg reg, unsigned lane, const Bits *planes) {
    bool is_wide = wave_width(wave->executor->program, reg) > 64;
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++) {
        uint64_t *words = wave->bounds[plane] + wave->executor->offsets[reg];
        words[lane] = (uint64_t)planes[plane];
        if (is_wide)
            words[MAX_LANES + lane] = (uint64_t)(planes[plane] >> 64);
    }
}

// One lane of one primitive. Each function below fills in `planes`, or fails.
typedef struct {
    Wave *wave;
    const WaveInst *inst;
    PureOp pure;
    unsigned lane;
    Bits planes[BOUND_PLANES];
} Step;

static Bits operand(const Step *step, unsigned index) {
    return read_lane(step->wave->executor, step->inst->in[index], step->lane);
}

static Bits operand_tag(const Step *step, unsigned index) {
    return read_bound(step->wave, BOUND_TAG, step->inst->in[index], step->lane);
}

static bool is_tainted(const Step *step, unsigned index) {
    return step->wave->executor->taints[step->inst->in[index]] >> step->lane & 1;
}

static bool read_float(const Step *step, unsigned index, FloatFormat format, FloatBounds *bounds) {
    const Wave *wave = step->wave;
    Reg reg = step->inst->in[index];
    uint64_t low = read_bound(wave, BOUND_LOW, reg, step->lane), tag = operand_tag(step, index);
    *bounds = (FloatBounds){low, low, format, false};
    return !is_tainted(step, index) &&
           wave_width(wave->executor->program, reg) == float_width(format) &&
           (!tag || (decode(low, read_bound(wave, BOUND_HIGH, reg, step->lane), tag, bounds) &&
                     bounds->format == format));
}

static bool give_float(Step *step, const FloatBounds *bounds) {
    bool is_exact = bounds->low == bounds->high && !float_is_nan(bounds->format, bounds->low);
    step->planes[BOUND_LOW] = bounds->low;
    step->planes[BOUND_HIGH] = bounds->high;
    step->planes[BOUND_TAG] = is_exact ? 0 : tag_of(bounds);
    return true;
}

static bool copy_from(Step *step, unsigned index, unsigned lane) {
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++)
        step->planes[plane] = read_bound(step->wave, plane, step->inst->in[index], lane);
    return true;
}

static Bits tagged_bytes(Bits tag) {
    const Bits each = ~(Bits)0 / 0xff;
    return ((tag / TAG_FIRST | tag / TAG_LATER) & each) * 0xff;
}

// Whether the primitive leaves each bounded pair of bytes whole, or drops it. The tag of a half is
// too short to tell that two bytes are of the same one.
static bool only_moves_bytes(const Step *step) {
    Bits a = tagged_bytes(operand_tag(step, 0)), b = tagged_bytes(operand_tag(step, 1));
    switch (step->pure.op) {
    case OP_COPY:
    case OP_ZEXT:
        return true;
    case OP_EXTRACT:
        return step->pure.imm % 16 == 0 && step->pure.width % 16 == 0;
    case OP_CONCAT:
        return (step->pure.width - step->pure.operand_width) % 16 == 0;
    case OP_SHL:
    case OP_LSHR:
        return !b && operand(step, 1) % 16 == 0 && step->pure.width % 16 == 0;
    case OP_AND: {
        Bits kept = (a | b) & operand(step, a ? 1 : 0);
        return !(a && b) && kept == (kept & ~(Bits)0 / 0xffff) * 0xffff;
    }
    case OP_OR:
        return !(a & (b | operand(step, 1))) && !(b & operand(step, 0));
    default:
        return false;
    }
}

static bool move_bytes(Step *step) {
    WaveOp op = step->pure.op;
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++) {
        Bits in[2];
        for (unsigned i = 0; i < 2; i++) {
            // A mask or a distance applies to the tags as it is.
            bool steers = (op == OP_AND || op == OP_SHL || op == OP_LSHR) && !operand_tag(step, i);
            in[i] = steers ? operand(step, i)
                           : read_bound(step->wave, plane, step->inst->in[i], step->lane);
        }
        step->planes[plane] = wave_evaluate(step->pure, in[0], in[1], 0);
    }
    return true;
}

static bool reads_only_sign(const Step *step) {
    FloatBounds bounds;
    if (operand_tag(step, 1) || !read_float(step, 0, operand_tag(step, 0) & TAG_FORMAT, &bounds))
        return false;
    uint64_t sign = float_sign(bounds.format);
    return !((bounds.low ^ bounds.high) & sign) && !float_is_nan(bounds.format, bounds.low) &&
           ((step->pure.op == OP_SLT && !operand(step, 1)) ||
            (step->pure.op == OP_AND && operand(step, 1) == sign));
}

static bool either_float(Step *step, unsigned first, FloatFormat format) {
    FloatBounds a, b;
    return read_float(step, first, format, &a) && read_float(step, first + 1, format, &b) &&
           bound_either(&a, &b) && give_float(step, &a);
}

static bool follow_arithmetic(Step *step) {
    FloatBounds in[3] = {0}, result;
    for (unsigned i = 0; i < wave_ops[step->pure.op].operands; i++)
        if (!read_float(step, i, step->pure.imm & 0xff, &in[i]))
            return false;
    if (wave_ops[step->pure.op].properties & OP_IS_TEST || step->pure.op == OP_FTO_SIGNED ||
        step->pure.op == OP_FTO_UNSIGNED)
        return is_decided_by_bounds(step->pure, in);
    return bound_operation(step->inst, step->pure, in, step->wave->runner->regrouping_limit,
                           &result) &&
           give_float(step, &result);
}

static bool follow_approximation(Step *step) {
    uint32_t licence = step->inst->imm;
    FloatBounds bounds;
    if (!is_tainted(step, 1) && !operand(step, 1))
        return !is_tainted(step, 0) && copy_from(step, 0, step->lane);
    return read_float(step, 0,
                      licence & LICENCE_OF_BFLOAT ? FORMAT_BFLOAT
                                                  : format_of_width(step->pure.width),
                      &bounds) &&
           bound_approximation(licence, step->wave->runner->regrouping_limit, &bounds) &&
           give_float(step, &bounds);
}

static bool take_bound(Step *step) {
    FloatBounds bounds;
    if (!read_float(step, 0, step->inst->imm & 0xff, &bounds) ||
        float_is_nan(bounds.format, bounds.low))
        return false;
    write_lane(step->wave->executor, step->inst->result, step->lane,
               step->inst->imm >> 8 ? bounds.high : bounds.low);
    return true;
}

// For the primitives that decide their own taint.
static bool follow_choice(Step *step) {
    FloatBounds bounds;
    switch (step->pure.op) {
    case OP_SELECT:
        if (is_tainted(step, 0))
            return either_float(step, 1,
                                (operand_tag(step, operand_tag(step, 1) ? 1 : 2)) & TAG_FORMAT);
        unsigned taken = operand(step, 0) ? 1 : 2;
        return !is_tainted(step, taken) && copy_from(step, taken, step->lane);
    case OP_FEITHER:
        if (is_tainted(step, 2) || operand(step, 2))
            return either_float(step, 0, step->pure.imm & 0xff);
        return !is_tainted(step, 0) && copy_from(step, 0, step->lane);
    case OP_NAN_PICK:
        return read_float(step, 0, step->pure.imm & 0xff, &bounds) &&
               copy_from(step, 0, step->lane);
    default:
        return follow_approximation(step);
    }
}

static bool follow_lane(Step *step) {
    const Executor *executor = step->wave->executor;
    switch (step->pure.op) {
    case OP_SELECT:
    case OP_FEITHER:
    case OP_NAN_PICK:
    case OP_APPROXIMATE:
        return follow_choice(step);
    case OP_FBOUND:
        return take_bound(step);
    case OP_CHOICE:
    case OP_DISPUTED:
        return !is_tainted(step, 0) && !is_tainted(step, 1) && !operand(step, 1) &&
               copy_from(step, 0, step->lane);
    case OP_READ_FIRST:
        return copy_from(step, 0, __builtin_ctzll(executor->active));
    case OP_READ_LANE: {
        Bits from = operand(step, 1);
        return !operand_tag(step, 1) &&
               (from >= MAX_LANES || !(executor->active >> from & 1) || copy_from(step, 0, from));
    }
    case OP_NAN_FROM:
    case OP_FFROM_SIGNED:
    case OP_FFROM_UNSIGNED:
        return false;
    default:
        if (wave_ops[step->pure.op].properties & OP_IS_FLOAT)
            return follow_arithmetic(step);
        return only_moves_bytes(step) ? move_bytes(step) : reads_only_sign(step);
    }
}

// Small numbers, with which nothing rounds, leave contract nothing to change but a zero's sign.
static LaneMask lanes_that_round(const Executor *executor, const WaveInst *inst) {
    if (inst->in[3] != LICENCE_CONTRACT || inst->imm != FORMAT_FLOAT ||
        (inst->op != OP_FADD && inst->op != OP_FMUL))
        return UINT64_MAX;
    const uint64_t *rows[] = {register_words(executor, inst->in[0]),
                              register_words(executor, inst->in[1]),
                              register_words(executor, inst->result)};
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        float values[3];
        for (unsigned i = 0; i < 3; i++)
            memcpy(&values[i], &(uint32_t){(uint32_t)rows[i][lane]}, sizeof *values);
        double a = values[0], b = values[1], result = values[2];
        bool is_exact = inst->op == OP_FMUL ? a * b == result : result - a == b && result - b == a;
        lanes |= (LaneMask)(!is_exact || result == 0 || isinf(result)) << lane;
    }
    return lanes;
}

// LangRef lets arithmetic give any of several NaNs, so a NaN is kept as bounds too.
static LaneMask lanes_to_follow(Wave *wave, const WaveInst *inst) {
    const Executor *executor = wave->executor;
    unsigned properties = wave_ops[inst->op].properties;
    LaneMask lanes =
        wave->bounded[inst->in[0]] | wave->bounded[inst->in[1]] | wave->bounded[inst->in[2]];
    if (inst->op == OP_APPROXIMATE || inst->op == OP_FEITHER)
        return executor->active &
               (lanes | executor->taints[inst->in[wave_ops[inst->op].operands - 1]] |
                flags_of(executor, inst->in[wave_ops[inst->op].operands - 1]));
    if (properties & OP_IS_CROSS_LANE)
        return lanes & executor->active ? executor->active : 0;
    if (!(properties & OP_IS_ARITHMETIC) || properties & OP_IS_TEST || inst->op == OP_FTO_SIGNED ||
        inst->op == OP_FTO_UNSIGNED)
        return lanes & executor->active;
    if (inst->in[3])
        return executor->active & (lanes | lanes_that_round(executor, inst));
    FloatFormat format = inst->op == OP_FCONVERT ? inst->imm >> 8 : inst->imm & 0xff;
    const uint64_t *results = register_words(executor, inst->result);
    return executor->active & (lanes | ~lanes_outside(results, float_nan(format), 1));
}

void follow_bounds(Wave *wave, const WaveInst *inst) {
    Executor *executor = wave->executor;
    const WaveProgram *program = executor->program;
    LaneMask lanes = lanes_to_follow(wave, inst), bounded = 0, failed = 0;
    uint32_t licence = inst->op == OP_APPROXIMATE      ? inst->imm
                       : gives_rounded_float(inst->op) ? inst->in[3]
                                                       : 0;
    wave->runner->outcome.regroups_floats |=
        (licence & (LICENCE_REASSOC | LICENCE_RECIPROCAL)) != 0;
    if (licence & LICENCE_REASSOC)
        ++*(wave->in_atomic ? &wave->runner->regrouped_atomics : &wave->regrouped);
    bool sets_taint = inst->op == OP_SELECT || inst->op == OP_FEITHER ||
                      inst->op == OP_APPROXIMATE || inst->op == OP_NAN_PICK;
    Step step = {wave, inst,
                 .pure = {inst->op, wave_width(program, inst->result),
                          wave_width(program, inst->in[0]), inst->imm}};
    EACH_LANE (lane, lanes) {
        step.lane = lane;
        step.planes[BOUND_TAG] = 0;
        if (!follow_lane(&step)) {
            failed |= lane_bit(lane);
        } else if (step.planes[BOUND_TAG]) {
            bounded |= lane_bit(lane);
            write_bounds(wave, inst->result, lane, step.planes);
        }
    }
    wave->runner->outcome.steps += STEPS_OF_AN_ELEMENT * (uint64_t)__builtin_popcountll(lanes);
    LaneMask *taint = &executor->taints[inst->result];
    *taint = (sets_taint ? *taint & ~lanes : *taint) | failed;
    wave->bounded[inst->result] = blend(executor->active, bounded, wave->bounded[inst->result]);
}
