// Generic opcodes on floats, for one element. Most are the instruction that they will become, which
// gives them the function's denormal mode.
#include "core/gcn/mir/generic.h"

#include "core/wave/floats.h"

#include <string.h>

// Real instructions take whole dwords.
static Operand aligned(Translator *t, Operand source) {
    if (source.kind != OPERAND_REGISTER || source.is_mask)
        return source;
    source =
        source.low || source.bits == 1 ? source : fixed_register(source.location, source.count);
    if (source.bits % 32 == 0 && !source.low)
        return source;
    if (source.bits == 1)
        return in_mask(t, source);
    Operand copy = fresh_register(t, false, source.bits);
    emit_copy(t, copy, source);
    return fixed_register(copy.location, copy.count);
}

void spell_vector(Translator *t, const char *spelling, Operand result, const Operand *sources,
                  unsigned count) {
    enum { MOST_SOURCES = 10 };
    Operand operands[MOST_SOURCES + 1];
    count = MIN(count, MOST_SOURCES);
    for (unsigned i = 0; i < count; i++)
        operands[i] = aligned(t, sources[i]);
    bool compares = strstr(spelling, "v_cmp_");
    Operand value = operands[count] =
        compares ? fresh_mask(t) : fresh_register(t, false, (result.bits + 31) / 32 * 32);
    if (*spelling == '=' && (unsigned)(spelling[1] - '0') < count) {
        emit_copy(t, value, operands[spelling[1] - '0']);
        spelling += strlen("=0 ");
    }
    char number[8], type[8];
    g_snprintf(number, sizeof number, "$%u", count);
    g_snprintf(type, sizeof type, "f%u", count ? sources[0].bits : 0);
    g_autoptr(GString) text = g_string_new(spelling);
    g_string_replace(text, "$r", number, 0);
    g_string_replace(text, "%", type, 0);
    emit_spelled(t, text->str, operands, count + 1);
    if (result.count)
        deliver(t, result, value);
}

static Operand spelled_on(Element *e, const char *spelling, unsigned bits, const Operand *sources,
                          unsigned count) {
    Operand result = fresh_register(e->t, false, bits);
    spell_vector(e->t, spelling, result, sources, count);
    return result;
}

#define SPELLED(e, spelling, bits, ...) spelled_on(e, spelling, bits, OPERANDS(__VA_ARGS__))

static void spelled(Element *e) {
    spell_vector(e->t, e->how, e->out[0], e->in, e->count);
}

static void converted(Element *e) {
    PSEUDO(e->t, e->how, e->out[0], e->in[0]);
}

// `how` is what is done to the sign.
static void on_sign(Element *e) {
    unsigned top = e->out[0].bits - 1;
    Operand sign = field_of(e->t, e->out[0], top, 1), other = e->in[e->count > 1];
    emit_copy(e->t, e->out[0], e->in[0]);
    PSEUDO(e->t, e->how, sign,
           g_str_equal(e->how, "zext") ? literal(0, 1) : field_of(e->t, other, other.bits - 1, 1));
}

// "floatpred(olt)"
static void compare(Element *e) {
    static const char *const names[][2] = {
        {"false)", "f"}, {"oeq", "eq"},  {"ogt", "gt"},  {"oge", "ge"},
        {"olt", "lt"},   {"ole", "le"},  {"one", "lg"},  {"ord", "o"},
        {"uno", "u"},    {"ueq", "nlg"}, {"ugt", "nle"}, {"uge", "nlt"},
        {"ult", "nge"},  {"ule", "ngt"}, {"une", "neq"}, {"true", "tru"}};
    const char *predicate = strchr(e->in[0].text, '(');
    for (size_t i = 0; predicate && i < G_N_ELEMENTS(names); i++)
        if (g_str_has_prefix(predicate + 1, names[i][0])) {
            g_autofree char *spelling = g_strconcat("v_cmp_", names[i][1], "_% $r, $0, $1", NULL);
            spell_vector(e->t, spelling, e->out[0], e->in + 1, 2);
            return;
        }
    reject(e->t, "this predicate");
}

static Operand quieted(Element *e, Operand a) {
    return SPELLED(e, "v_mul_% $r, $0, 1.0", a.bits, a);
}

// A number wins over any NaN.
static void extreme_number(Element *e) {
    spell_vector(e->t, e->how, e->out[0], OPERANDS(quieted(e, e->in[0]), quieted(e, e->in[1])));
}

static void extreme_or_nan(Element *e) {
    unsigned bits = e->out[0].bits;
    Operand is_nan = SPELLED(e, "v_cmp_u_% $r, $0, $1", 1, e->in[0], e->in[1]);
    Operand number = SPELLED(e, e->how, bits, e->in[0], e->in[1]);
    e->is_scalar = false;
    deliver(e->t, e->out[0],
            COMPUTED(e, "select", bits, is_nan,
                     literal((int64_t)float_nan(format_of_width(bits)), bits), number));
}

static void scale(Element *e) {
    enum { BEYOND_ANY_EXPONENT = 4000 };
    unsigned bits = MAX(e->in[1].bits, 32);
    Operand power = COMPUTED(e, "sext", bits, e->in[1]);
    for (int sign = -1; sign <= 1; sign += 2) {
        Operand limit = literal((int64_t)sign * BEYOND_ANY_EXPONENT, bits);
        power = COMPUTED(e, "select", bits, compared(e, sign < 0 ? "slt" : "sgt", power, limit),
                         limit, power);
    }
    spell_vector(e->t, "v_ldexp_% $r, $0, $1", e->out[0],
                 OPERANDS(e->in[0], field_of(e->t, power, 0, 32)));
}

static void split(Element *e) {
    bool is_half = e->in[0].bits == 16;
    spell_vector(e->t, "v_frexp_mant_% $r, $0", e->out[0], e->in, 1);
    Operand power = SPELLED(e, is_half ? "v_frexp_exp_i16_% $r, $0" : "v_frexp_exp_i32_% $r, $0",
                            is_half ? 16 : 32, e->in[0]);
    e->is_scalar = false;
    deliver(e->t, e->out[1], COMPUTED(e, "sext", e->out[1].bits, power));
}

// Halves go away from zero.
static void round_away(Element *e) {
    unsigned bits = e->in[0].bits;
    Operand whole = SPELLED(e, "v_trunc_% $r, $0", bits, e->in[0]);
    Operand rest = SPELLED(e, "v_add_% $r, $0, -$1", bits, e->in[0], whole);
    Operand twice = SPELLED(e, "v_add_% $r, $0, $0", bits, rest);
    Operand away =
        SPELLED(e, "v_add_% $r, $0, $1", bits, whole, SPELLED(e, "v_trunc_% $r, $0", bits, twice));
    e->is_scalar = false;
    deliver(
        e->t, e->out[0],
        COMPUTED(e, "select", bits, SPELLED(e, "v_cmp_ge_% $r, |$0|, 0.5", 1, rest), away, whole));
}

// clang-format off
const GenericRow generic_float_rows[] = {
    {"G_FADD", spelled, "v_add_% $r, $0, $1"},
    {"G_FSUB", spelled, "v_add_% $r, $0, -$1"},
    {"G_FMUL", spelled, "v_mul_% $r, $0, $1"},
    {"G_FMA", spelled, "v_fma_% $r, $0, $1, $2"},
    {"G_FMAD", spelled, "v_mad_% $r, $0, $1, $2"},
    {"G_FDIV", spelled, "v_mir_div_% $r, $0, $1"},
    {"G_FREM", spelled, "v_mir_rem_% $r, $0, $1"},
    {"G_FSQRT", spelled, "v_mir_sqrt_% $r, $0"},
    {"G_FCANONICALIZE", spelled, "v_mul_% $r, $0, 1.0"},
    {"G_FNEG", on_sign, "not"},
    {"G_FABS", on_sign, "zext"},
    {"G_FCOPYSIGN", on_sign, "move"},
    {"G_FCMP", compare, ""},
    {"G_IS_FPCLASS", spelled, "v_cmp_class_% $r, $0, $1"},
    {"G_FMINNUM_IEEE", spelled, "v_min_% $r, $0, $1"},
    {"G_FMAXNUM_IEEE", spelled, "v_max_% $r, $0, $1"},
    {"G_FMINNUM G_FMINIMUMNUM", extreme_number, "v_min_% $r, $0, $1"},
    {"G_FMAXNUM G_FMAXIMUMNUM", extreme_number, "v_max_% $r, $0, $1"},
    {"G_FMINIMUM", extreme_or_nan, "v_min_% $r, $0, $1"},
    {"G_FMAXIMUM", extreme_or_nan, "v_max_% $r, $0, $1"},
    {"G_INTRINSIC_TRUNC", spelled, "v_trunc_% $r, $0"},
    {"G_FCEIL", spelled, "v_ceil_% $r, $0"},
    {"G_FFLOOR", spelled, "v_floor_% $r, $0"},
    {"G_FRINT G_FNEARBYINT G_INTRINSIC_ROUNDEVEN", spelled, "v_rndne_% $r, $0"},
    {"G_INTRINSIC_ROUND", round_away, ""},
    {"G_FLDEXP", scale, ""},
    {"G_FFREXP", split, ""},
    {"G_FEXP2", spelled, "v_langref_exp2_% $r, $0"},
    {"G_FEXP", spelled, "v_langref_exp_% $r, $0"},
    {"G_FEXP10", spelled, "v_langref_exp10_% $r, $0"},
    {"G_FLOG2", spelled, "v_langref_log2_% $r, $0"},
    {"G_FLOG", spelled, "v_langref_log_% $r, $0"},
    {"G_FLOG10", spelled, "v_langref_log10_% $r, $0"},
    {"G_FSIN", spelled, "v_langref_sin_% $r, $0"},
    {"G_FCOS", spelled, "v_langref_cos_% $r, $0"},
    {"G_FPTOSI G_FPTOSI_SAT", converted, "fptosi"},
    {"G_FPTOUI G_FPTOUI_SAT", converted, "fptoui"},
    {"G_SITOFP", converted, "sitofp"},
    {"G_UITOFP", converted, "uitofp"},
    {"G_FPEXT G_FPTRUNC", converted, "fconvert"},
    {"G_AMDGPU_CLAMP", spelled, "v_max_% $r, $0, $0 clamp"},
    {"G_AMDGPU_FMED3", spelled, "v_med3_% $r, $0, $1, $2"},
    {"G_AMDGPU_RCP_IFLAG", spelled, "v_rcp_iflag_f32 $r, $0"},
    {"G_AMDGPU_CVT_PK_I16_I32", spelled, "v_cvt_pk_i16_i32 $r, $0, $1"},
    {"G_AMDGPU_CVT_F32_UBYTE0", spelled, "v_cvt_f32_ubyte0 $r, $0"},
    {"G_AMDGPU_CVT_F32_UBYTE1", spelled, "v_cvt_f32_ubyte1 $r, $0"},
    {"G_AMDGPU_CVT_F32_UBYTE2", spelled, "v_cvt_f32_ubyte2 $r, $0"},
    {"G_AMDGPU_CVT_F32_UBYTE3", spelled, "v_cvt_f32_ubyte3 $r, $0"},
    {0},
};
// clang-format on
