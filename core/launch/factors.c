// Under reassoc a compiler multiplies a product's constants together, and adds up a sum's. If that
// leaves the normal range, neither side's run shows it, and the result has no bounds. Unrolling and
// forwarding stores bring constants together, so they are followed through the run.
#include "core/launch/state.h"
#include "core/support/rng.h"
#include "core/wave/floats.h"

#include <math.h>

static Factors either(Factors a, Factors b) {
    return (Factors){fminf(a.least, b.least), fmaxf(a.most, b.most),
                     fmaxf(a.rest, b.rest),   a.is_constant && b.is_constant,
                     fmax(a.total, b.total),  .may_be_known = a.may_be_known || b.may_be_known};
}

static bool may_fold(Factors factors) {
    return factors.is_constant || factors.may_be_known;
}

static uint64_t key_of(const Wave *wave, Reg reg, unsigned lane) {
    return hash_combine((uint64_t)read_lane(wave->executor, reg, lane), lane);
}

static Factors of_register(const Wave *wave, Reg reg, unsigned lane) {
    if (wave->executor->program->registers.at[reg].constant)
        return (Factors){.is_constant = true};
    Factors own = wave->factors[(size_t)reg * MAX_LANES + lane];
    own.may_be_known |= word_map_get(&wave->equal_floats, key_of(wave, reg, lane)) != NULL;
    return own;
}

static double magnitude_of(const Wave *wave, const WaveInst *inst, Reg reg, unsigned lane) {
    uint64_t bits = (uint64_t)read_lane(wave->executor, reg, lane);
    return fabs(float_to_double(inst->imm & 0xff, bits));
}

static float size_of(const Wave *wave, const WaveInst *inst, Reg reg, unsigned lane) {
    return (float)log2(magnitude_of(wave, inst, reg, lane));
}

static Factors of_term(const Wave *wave, const WaveInst *inst, unsigned index, unsigned lane) {
    Factors known = of_register(wave, inst->in[index], lane);
    if (known.least == known.most)
        known.rest = size_of(wave, inst, inst->in[index], lane);
    known.total =
        known.is_constant ? magnitude_of(wave, inst, inst->in[index], lane) : fmax(known.total, 1);
    if (known.may_be_known)
        known.total = fmax(known.total, magnitude_of(wave, inst, inst->in[index], lane));
    return known;
}

static Factors of_factor(const Wave *wave, const WaveInst *inst, unsigned index, unsigned lane) {
    Factors term = of_term(wave, inst, index, lane);
    float size = size_of(wave, inst, inst->in[index], lane);
    if (!may_fold(term) || !isfinite(size))
        return term;
    Factors folded = {fminf(size, 0), fmaxf(size, 0), .is_constant = true, .total = term.total};
    return term.is_constant ? folded : either(folded, term);
}

static Factors of_product(const Wave *wave, const WaveInst *inst, unsigned lane) {
    Factors a = of_factor(wave, inst, 0, lane), b = of_factor(wave, inst, 1, lane);
    if (a.is_constant && b.is_constant)
        return (Factors){.rest = size_of(wave, inst, inst->result, lane),
                         .is_constant = true,
                         .total = magnitude_of(wave, inst, inst->result, lane)};
    if (inst->op == OP_FDIV)
        b = (Factors){
            -b.most,       -b.least,    b.is_constant || b.least == b.most ? -b.rest : INFINITY,
            b.is_constant, 1 / b.total, .may_be_known = b.may_be_known};
    // Only a constant is multiplied into a sum.
    double total =
        a.is_constant || b.is_constant ? a.total * b.total : exp2((double)a.most + b.most);
    if (a.may_be_known || b.may_be_known)
        total = fmax(total, a.total * b.total);
    return (Factors){a.least + b.least,
                     a.most + b.most,
                     a.rest + b.rest,
                     false,
                     total,
                     .may_be_known = may_fold(a) && may_fold(b)};
}

static Factors of_sum(Factors a, Factors b) {
    Factors sum = either(a, b);
    sum.total = a.total + b.total;
    sum.may_be_known = may_fold(a) && may_fold(b);
    return sum;
}

// Only a work-item's own stores can be forwarded to it.
static uint64_t place_of(const Wave *wave, const WaveInst *inst, unsigned lane, unsigned byte) {
    uint64_t object = register_words(wave->executor, inst->in[0])[lane];
    return hash_combine(hash_combine(object, lane),
                        register_words(wave->executor, inst->in[1])[lane] + byte);
}

static unsigned bytes_of_data(const Wave *wave, const WaveInst *inst, unsigned lane) {
    const WaveAccess *access = &wave->executor->program->accesses.at[inst->imm];
    return access->plane == PLANE_DATA && flags_of(wave->executor, inst->in[2]) >> lane & 1
               ? access->bytes
               : 0;
}

// A loaded register keeps its bytes apart, so that copying a struct does not mix its fields.
static uint64_t place_in_register(Reg reg, unsigned lane, unsigned byte) {
    return hash_combine(hash_combine(~(uint64_t)reg, lane), byte);
}

static Factors of_byte(const Wave *wave, uint64_t place) {
    const Factors *stored = word_map_get(&wave->stored_factors, place);
    return stored ? *stored : (Factors){0};
}

static void set_byte(Wave *wave, uint64_t place, Factors own) {
    Factors *stored = word_map_get(&wave->stored_factors, place);
    if (stored)
        *stored = own;
    else if (may_fold(own) || own.least < own.most || own.total > 1)
        word_map_set(&wave->stored_factors, place, g_memdup2(&own, sizeof own));
}

static Factors of_load(Wave *wave, const WaveInst *inst, unsigned lane) {
    const Buffer *buffer =
        launch_buffer(wave->runner->launch, register_words(wave->executor, inst->in[0])[lane]);
    Factors all = {.is_constant = true};
    if (buffer && buffer->named && buffer->named->constant)
        return all;
    unsigned bytes = bytes_of_data(wave, inst, lane);
    for (unsigned byte = 0; byte < bytes; byte++) {
        Factors own = of_byte(wave, place_of(wave, inst, lane, byte));
        set_byte(wave, place_in_register(inst->result, lane, byte), own);
        all = either(all, own);
        all.may_be_known |= own.is_constant;
    }
    all.loaded_into = bytes ? inst->result : 0;
    return all;
}

static void store_factors(Wave *wave, const WaveInst *inst, unsigned lane) {
    Factors own = of_register(wave, inst->in[3], lane);
    for (unsigned byte = 0; byte < bytes_of_data(wave, inst, lane); byte++)
        set_byte(wave, place_of(wave, inst, lane, byte),
                 own.loaded_into == inst->in[3]
                     ? of_byte(wave, place_in_register(inst->in[3], lane, byte))
                     : own);
}

static Factors of_result(Wave *wave, const WaveInst *inst, unsigned lane) {
    switch (inst->op) {
    case OP_FMUL:
    case OP_FDIV:
        return of_product(wave, inst, lane);
    case OP_FMA:
        return of_sum(of_product(wave, inst, lane), of_term(wave, inst, 2, lane));
    case OP_FADD:
        return of_sum(of_term(wave, inst, 0, lane), of_term(wave, inst, 1, lane));
    case OP_SELECT:
        return of_register(wave, inst->in[read_lane(wave->executor, inst->in[0], lane) ? 1 : 2],
                           lane);
    case OP_CHOICE:
    case OP_APPROXIMATE:
    case OP_DISPUTED:
    case OP_NAN_PICK:
    case OP_FEITHER:
    case OP_FBOUND:
        return of_register(wave, inst->in[0], lane);
    case OP_LOAD:
        return of_load(wave, inst, lane);
    case OP_INPUT:
        return (Factors){.may_be_known = true};
    default: {
        Factors all = {.is_constant = wave_ops[inst->op].properties & OP_IS_PURE};
        // Branches can pin an integer down in too many ways to follow.
        all.may_be_known = inst->op == OP_FFROM_SIGNED || inst->op == OP_FFROM_UNSIGNED;
        for (unsigned i = 0; i < wave_ops[inst->op].operands; i++) {
            Factors part = of_register(wave, inst->in[i], lane);
            all = either(all, part);
            all.may_be_known |= part.is_constant && (inst->op == OP_CONCAT || inst->op == OP_OR);
        }
        return all;
    }
    }
}

// A term whose constants underflow may vanish. That is harmless far below the last bit of its sum,
// where the early terms of a damped recurrence lie.
static bool keeps_bounds(Factors factors, FloatFormat format, float size) {
    enum { SPARE_BITS = 8 };
    double limit = -log2(float_to_double(format, 2 * float_quiet_bit(format)));
    double last_bit = (double)size - float_fraction_bits(format);
    return factors.most <= limit + 1 &&
           (factors.least >= -limit || factors.rest + factors.most - limit < last_bit - SPARE_BITS);
}

static bool overflows(double total, FloatFormat format) {
    return total > float_to_double(format, float_infinity(format) - 1);
}

void follow_factors(Wave *wave, const WaveInst *inst) {
    bool multiplies = inst->op == OP_FMUL || inst->op == OP_FDIV || inst->op == OP_FMA;
    bool regroups = (multiplies || inst->op == OP_FADD) && inst->in[3] & LICENCE_REASSOC;
    FloatFormat format = inst->imm & 0xff;
    EACH_LANE (lane, wave->executor->active) {
        if (inst->op == OP_STORE)
            store_factors(wave, inst, lane);
        if (inst->op == OP_FEQ && read_lane(wave->executor, inst->result, lane))
            word_map_set(&wave->equal_floats, key_of(wave, inst->in[0], lane), wave);
        if (!inst->result)
            continue;
        Factors own = of_result(wave, inst, lane);
        wave->factors[(size_t)inst->result * MAX_LANES + lane] = own;
        if (regroups &&
            (overflows(own.total, format) ||
             (multiplies && !keeps_bounds(own, format, size_of(wave, inst, inst->result, lane)))))
            wave->executor->taints[inst->result] |= lane_bit(lane);
    }
}

void clear_factors(Wave *wave) {
    for (size_t i = 0; i < wave->stored_factors.capacity; i++)
        g_free(wave->stored_factors.slots[i].value);
    word_map_clear(&wave->stored_factors);
    word_map_clear(&wave->equal_floats);
    g_clear_pointer(&wave->factors, g_free);
}
