// Conversions between floats and integers, and between float formats.
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/wave/floats.h"

enum { TRUNCATES, FLOORS, ROUNDS_HALF_UP };

static OperandType result_type(const Machine *m) {
    return m->row->types[0];
}

static Reg from_integer_as(Machine *m, Reg value, bool is_signed, FloatFormat format) {
    return wave_emit(&m->builder, is_signed ? OP_FFROM_SIGNED : OP_FFROM_UNSIGNED,
                     float_width(format), format, value, 0, 0);
}

static Reg from_integer(Machine *m, AluOperation *o) {
    return from_integer_as(m, o->in[0], o->is_signed, type_format(result_type(m)));
}

// `detail` is the byte's index.
static Reg from_byte(Machine *m, AluOperation *o) {
    Reg byte = widen(m, field(m, o->in[0], 8 * o->detail, 8), 32);
    return from_integer_as(m, byte, false, FORMAT_FLOAT);
}

static Reg from_sixteenths(Machine *m, AluOperation *o) {
    Reg whole =
        from_integer_as(m, resize(m, field(m, o->in[0], 0, 4), 32, true), true, FORMAT_FLOAT);
    return float_op(m, OP_FMUL, FORMAT_FLOAT, whole, float_constant(m, FORMAT_FLOAT, 1.0 / 16));
}

static Reg to_integer_as(Machine *m, Reg value, FloatFormat format, unsigned width,
                         bool is_signed) {
    return wave_emit(&m->builder, is_signed ? OP_FTO_SIGNED : OP_FTO_UNSIGNED, width, format, value,
                     0, 0);
}

// Saturates, and gives 0 for a NaN.
static Reg to_integer(Machine *m, AluOperation *o) {
    Reg value = o->in[0];
    if (o->detail == ROUNDS_HALF_UP)
        value = float_op(m, OP_FADD, o->format, value, float_constant(m, o->format, 0.5));
    if (o->detail != TRUNCATES)
        value = float_round(m, o->format, value, ROUND_DOWN);
    return to_integer_as(m, value, o->format, o->width, type_is_signed(result_type(m)));
}

static Reg to_integer_pair(Machine *m, AluOperation *o) {
    bool is_signed = type_is_signed(result_type(m));
    Reg low = to_integer_as(m, o->in[0], o->format, 16, is_signed);
    return join_halves(m, to_integer_as(m, o->in[1], o->format, 16, is_signed), low);
}

static Reg change_format(Machine *m, AluOperation *o) {
    return float_convert(m, o->in[0], o->format, type_format(result_type(m)));
}

static Reg from_high_half(Machine *m, AluOperation *o) {
    Reg half = flush_input(m, FORMAT_HALF, field(m, o->in[0], 16, 16));
    return convert_with_nan(m, half, FORMAT_HALF, FORMAT_FLOAT);
}

// Moves the bits up, so that a NaN keeps its payload.
static Reg from_bfloat(Machine *m, AluOperation *o) {
    return join_halves(m, o->in[0], constant(m, 16, 0));
}

static Reg finish_half(Machine *m, FloatFormat format, Reg half, Reg source) {
    return finish_float(m, format, half,
                        &(AluOperation){{source}, .format = FORMAT_FLOAT, .floats = 1});
}

// `detail` is the format of the halves.
static Reg to_pair(Machine *m, AluOperation *o) {
    Reg halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] =
            finish_half(m, o->detail, float_convert(m, o->in[i], o->format, o->detail), o->in[i]);
    return join_halves(m, halves[1], halves[0]);
}

static Reg half_toward_zero(Machine *m, Reg value) {
    Reg nearest = float_convert(m, value, FORMAT_FLOAT, FORMAT_HALF);
    Reg back = float_magnitude(m, float_convert(m, nearest, FORMAT_HALF, FORMAT_FLOAT));
    Reg grew = float_op(m, OP_FLT, FORMAT_FLOAT, float_magnitude(m, value), back);
    return finish_half(m, FORMAT_HALF, binary(m, OP_SUB, nearest, widen(m, grew, 16)), value);
}

static Reg to_pair_toward_zero(Machine *m, AluOperation *o) {
    Reg low = half_toward_zero(m, o->in[0]);
    return join_halves(m, half_toward_zero(m, o->in[1]), low);
}

// Maps [0, 1], or [-1, 1], onto 16 bits. A second source gives the high half.
static Reg to_normalized(Machine *m, AluOperation *o) {
    bool is_signed = type_is_signed(result_type(m));
    Reg halves[2] = {0};
    for (unsigned i = 0; i < 2 && o->in[i]; i++) {
        Reg value = float_op(m, OP_FMUL, FORMAT_DOUBLE,
                             float_convert(m, o->in[i], o->format, FORMAT_DOUBLE),
                             float_constant(m, FORMAT_DOUBLE, is_signed ? INT16_MAX : UINT16_MAX));
        halves[i] = to_integer_as(m, float_round(m, FORMAT_DOUBLE, value, ROUND_EVEN),
                                  FORMAT_DOUBLE, 16, is_signed);
        if (is_signed)
            halves[i] = integer_extreme(m, MAXIMUM, halves[i], constant(m, 16, -INT16_MAX), true);
    }
    return halves[1] ? join_halves(m, halves[1], halves[0]) : halves[0];
}

// The second source says which byte of the third it replaces.
static Reg into_byte(Machine *m, AluOperation *o) {
    Reg byte = widen(
        m, to_integer_as(m, float_round(m, o->format, o->in[0], ROUND_EVEN), o->format, 8, false),
        32);
    Reg shift = with_constant(m, OP_SHL, with_constant(m, OP_AND, o->in[1], 3), 3);
    Reg others = both(m, o->in[2], bit_not(m, binary(m, OP_SHL, constant(m, 32, 0xff), shift)));
    return either(m, others, binary(m, OP_SHL, byte, shift));
}

static Reg pack(Machine *m, AluOperation *o) {
    return join_halves(m, o->in[1], o->in[0]);
}

// clang-format off
static const Row rows[] = {
    VALU("v_cvt_f16_i16", ALL_GFX, from_integer, 0, 0, F16, I16),
    VALU("v_cvt_f16_u16", ALL_GFX, from_integer, 0, 0, F16, U16),
    VALU("v_cvt_f32_i32", ALL_GFX, from_integer, 0, KEEPS_DENORMALS, F32, I32),
    VALU("v_cvt_f32_u32", ALL_GFX, from_integer, 0, KEEPS_DENORMALS, F32, U32),
    VALU("v_cvt_f64_i32", ALL_GFX, from_integer, 0, KEEPS_DENORMALS, F64, I32),
    VALU("v_cvt_f64_u32", ALL_GFX, from_integer, 0, KEEPS_DENORMALS, F64, U32),
    SALU("s_cvt_f32_i32", HAS_SALU_FLOAT, from_integer, 0, KEEPS_DENORMALS, F32, I32),
    SALU("s_cvt_f32_u32", HAS_SALU_FLOAT, from_integer, 0, KEEPS_DENORMALS, F32, U32),
    VALU("v_cvt_f32_ubyte0", ALL_GFX, from_byte, 0, KEEPS_DENORMALS, F32, U32),
    VALU("v_cvt_f32_ubyte1", ALL_GFX, from_byte, 1, KEEPS_DENORMALS, F32, U32),
    VALU("v_cvt_f32_ubyte2", ALL_GFX, from_byte, 2, KEEPS_DENORMALS, F32, U32),
    VALU("v_cvt_f32_ubyte3", ALL_GFX, from_byte, 3, KEEPS_DENORMALS, F32, U32),
    VALU("v_cvt_off_f32_i4", ALL_GFX, from_sixteenths, 0, KEEPS_DENORMALS, F32, U32),

    VALU("v_cvt_i16_f16", ALL_GFX, to_integer, TRUNCATES, KEEPS_DENORMALS, I16, F16),
    VALU("v_cvt_u16_f16", ALL_GFX, to_integer, TRUNCATES, KEEPS_DENORMALS, U16, F16),
    VALU("v_cvt_i32_f32", ALL_GFX, to_integer, TRUNCATES, KEEPS_DENORMALS, I32, F32),
    VALU("v_cvt_u32_f32", ALL_GFX, to_integer, TRUNCATES, KEEPS_DENORMALS, U32, F32),
    VALU("v_cvt_i32_f64", ALL_GFX, to_integer, TRUNCATES, KEEPS_DENORMALS, I32, F64),
    VALU("v_cvt_u32_f64", ALL_GFX, to_integer, TRUNCATES, KEEPS_DENORMALS, U32, F64),
    SALU("s_cvt_i32_f32", HAS_SALU_FLOAT, to_integer, TRUNCATES, KEEPS_DENORMALS, I32, F32),
    SALU("s_cvt_u32_f32", HAS_SALU_FLOAT, to_integer, TRUNCATES, KEEPS_DENORMALS, U32, F32),
    VALU("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", ALL_GFX, to_integer, FLOORS, 0, I32, F32),
    VALU("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", ALL_GFX, to_integer, ROUNDS_HALF_UP, 0, I32, F32),
    VALU("v_cvt_pk_i16_f32", GFX11_UP, to_integer_pair, 0, 0, I32, F32, F32),
    VALU("v_cvt_pk_u16_f32", GFX11_UP, to_integer_pair, 0, 0, U32, F32, F32),

    VALU("v_cvt_norm_i16_f16", ALL_GFX, to_normalized, 0, UNSETTLED, I16, F16),
    VALU("v_cvt_norm_u16_f16", ALL_GFX, to_normalized, 0, UNSETTLED, U16, F16),
    VALU("v_cvt_pknorm_i16_f16 v_cvt_pk_norm_i16_f16", ALL_GFX, to_normalized, 0, UNSETTLED, I32, F16, F16),
    VALU("v_cvt_pknorm_u16_f16 v_cvt_pk_norm_u16_f16", ALL_GFX, to_normalized, 0, UNSETTLED, U32, F16, F16),
    VALU("v_cvt_pknorm_i16_f32 v_cvt_pk_norm_i16_f32", ALL_GFX, to_normalized, 0, UNSETTLED, I32, F32, F32),
    VALU("v_cvt_pknorm_u16_f32 v_cvt_pk_norm_u16_f32", ALL_GFX, to_normalized, 0, UNSETTLED, U32, F32, F32),
    VALU("v_cvt_pk_u8_f32", ALL_GFX, into_byte, 0, UNSETTLED, U32, F32, U32, U32),
    VALU("v_cvt_pkaccum_u8_f32", GFX9, into_byte, 0, ACCUMULATES | UNSETTLED, U32, F32, U32, U32),

    VALU("v_cvt_f16_f32", ALL_GFX, change_format, 0, 0, F16, F32),
    VALU("v_cvt_f32_f16", ALL_GFX, change_format, 0, 0, F32, F16),
    VALU("v_cvt_f32_f64", ALL_GFX, change_format, 0, 0, F32, F64),
    VALU("v_cvt_f64_f32", ALL_GFX, change_format, 0, 0, F64, F32),
    SALU("s_cvt_f16_f32", HAS_SALU_FLOAT, change_format, 0, 0, F16, F32),
    SALU("s_cvt_f32_f16", HAS_SALU_FLOAT, change_format, 0, 0, F32, F16),
    SALU("s_cvt_hi_f32_f16", HAS_SALU_FLOAT, from_high_half, 0, 0, F32, U32),
    VALU("v_cvt_f32_bf16", HAS_CDNA4, from_bfloat, 0, KEEPS_DENORMALS | MOVES_BITS, F32, BF16),
    VALU("v_cvt_pk_f16_f32", HAS_CDNA4, to_pair, FORMAT_HALF, 0, U32, F32, F32),
    VALU("v_cvt_pk_bf16_f32", HAS_CDNA4, to_pair, FORMAT_BFLOAT, KEEPS_DENORMALS, U32, F32, F32),
    VALU("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32", ALL_GFX, to_pair_toward_zero, 0, 0, U32, F32, F32),
    SALU("s_cvt_pk_rtz_f16_f32", HAS_SALU_FLOAT, to_pair_toward_zero, 0, 0, U32, F32, F32),
    VALU("v_pack_b32_f16", ALL_GFX, pack, 0, 0, U32, F16, F16),
};
// clang-format on

void add_convert_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
