#include "validator/refute/values.h"

#include "core/wave/floats.h"

#include <math.h>

static Bits random_bits(Rng *rng) {
    Bits high = rng_next(rng);
    return high << 64 | rng_next(rng);
}

static Bits from_constants(const Constants *constants, Rng *rng) {
    if (!constants->count)
        return rng_below(rng, 16);
    Bits value = (Bits)(int64_t)constants->at[rng_below(rng, constants->count)];
    static const int nudges[] = {0, 0, 0, 1, -1};
    return (rng_percent(rng, 15) ? -value : value) + RNG_PICK(rng, nudges);
}

static Bits sample_integer(const Constants *constants, unsigned width, Mood mood, Rng *rng) {
    if (width == 1)
        return rng_next(rng);
    if (mood == MOOD_TINY)
        return rng_below(rng, 5);
    unsigned way = rng_below(rng, mood == MOOD_TAME ? 4 : 12) + (mood == MOOD_WILD ? 3 : 0);
    switch (way) {
    case 0:
    case 1:
        return rng_below(rng, 9);
    case 2:
        return rng_below(rng, 200);
    case 3:
    case 4:
        return from_constants(constants, rng);
    case 5:
        return -(Bits)rng_below(rng, 10);
    case 6:
    case 7:
        return bits_sign(width) + rng_below(rng, 4) - 2;
    case 8:
        return ((Bits)1 << rng_below(rng, width)) - rng_below(rng, 2);
    case 9:
        return -((Bits)1 << rng_below(rng, width));
    case 10:
        return (Bits)((SignedBits)random_bits(rng) >> (MAX_WIDTH - 1 - rng_below(rng, width)));
    default:
        return random_bits(rng);
    }
}

static Bits sample_float(const Constants *constants, FloatFormat format, Mood mood, Rng *rng) {
    uint64_t sign = mood != MOOD_TINY && rng_percent(rng, 35) ? float_sign(format) : 0;
    uint64_t infinity = float_infinity(format), smallest_normal = 2 * float_quiet_bit(format);
    const uint64_t special[] = {0,
                                0,
                                infinity,
                                float_nan(format),
                                infinity + 1,
                                infinity - 1,
                                1,
                                smallest_normal,
                                smallest_normal - 1};
    switch (mood == MOOD_TINY ? 0 : rng_below(rng, mood == MOOD_TAME ? 4 : 8)) {
    case 0:
    case 1:
        return sign | float_from_double(format, rng_below(rng, 17) / 4.0);
    case 2:
        return sign | float_from_double(format, ldexp(rng_below(rng, 1 << 30), -29));
    case 3:
        return sign | float_from_double(
                          format, ldexp(rng_below(rng, 1 << 30), (int)rng_below(rng, 44) - 40));
    case 4:
        return from_constants(constants, rng);
    case 5:
    case 6:
        return sign | RNG_PICK(rng, special);
    default:
        return rng_next(rng);
    }
}

Bits sample_value(const Constants *constants, WaveType type, Mood mood, Rng *rng) {
    Bits value = type.kind == TYPE_FLOAT ? sample_float(constants, type.format, mood, rng)
                                         : sample_integer(constants, type.width, mood, rng);
    return value & bits_ones(type.width);
}

// The ISA, "Buffer Resource". The flags give a format on each generation, and gfx10's range check.
Bits sample_buffer(uint64_t base, Rng *rng) {
    static const uint32_t extents[] = {0, 16, 64, 256, 4096, 4096, 1 << 20, 1 << 20};
    bool is_raw = rng_percent(rng, 65);
    Bits stride = is_raw ? 0 : 16 << rng_below(rng, 4), flags = is_raw ? 0x30027000 : 0x10027000;
    return flags << 96 | (Bits)RNG_PICK(rng, extents) << 64 | stride << 48 | (base & bits_ones(48));
}
