// Floats stay bit patterns. Comparisons and signs are bit logic; only rounding needs Z3's floats.
#include "core/wave/floats.h"
#include "validator/smt/translate.h"

typedef struct {
    Solver *solver;
    Z3_context z3;
    FloatFormat format;
    unsigned width;
} Floats;

static Floats floats_of(Solver *solver, FloatFormat format) {
    return (Floats){solver, solver->z3, format, float_width(format)};
}

static Z3_ast bits(Floats f, Bits value) {
    return smt_number(f.solver, f.width, value);
}

static Z3_ast magnitude(Floats f, Z3_ast a) {
    return Z3_mk_zero_ext(f.z3, 1, Z3_mk_extract(f.z3, f.width - 2, 0, a));
}

static Z3_ast is_negative(Floats f, Z3_ast a) {
    return Z3_mk_eq(f.z3, Z3_mk_extract(f.z3, f.width - 1, f.width - 1, a),
                    smt_number(f.solver, 1, 1));
}

static Z3_ast is_nan(Floats f, Z3_ast a) {
    return Z3_mk_bvugt(f.z3, magnitude(f, a), bits(f, float_infinity(f.format)));
}

static Z3_ast is_ordered(Floats f, Z3_ast a, Z3_ast b) {
    return Z3_mk_not(f.z3, smt_or(f.solver, is_nan(f, a), is_nan(f, b)));
}

static Z3_ast both_zero(Floats f, Z3_ast a, Z3_ast b) {
    return Z3_mk_eq(f.z3, magnitude(f, Z3_mk_bvor(f.z3, a, b)), bits(f, 0));
}

// With -0 below +0, and no regard for NaNs.
static Z3_ast precedes(Floats f, Z3_ast a, Z3_ast b) {
    return Z3_mk_ite(f.z3, smt_and(f.solver, is_negative(f, a), is_negative(f, b)),
                     Z3_mk_bvult(f.z3, b, a), Z3_mk_bvslt(f.z3, a, b));
}

static Z3_ast canonical(Floats f, Z3_ast a) {
    return Z3_mk_ite(f.z3, is_nan(f, a), bits(f, float_nan(f.format)), a);
}

// NULL if the operation rounds.
static Z3_ast by_logic(Floats f, WaveOp op, Z3_ast a, Z3_ast b, Z3_ast c) {
    Z3_context z3 = f.z3;
    Solver *solver = f.solver;
    switch (op) {
    case OP_FNEG:
        return Z3_mk_bvxor(z3, a, bits(f, float_sign(f.format)));
    case OP_FABS:
        return magnitude(f, a);
    case OP_FISNAN:
        return is_nan(f, a);
    case OP_FEQ:
        return smt_and(solver, is_ordered(f, a, b),
                       smt_or(solver, Z3_mk_eq(z3, a, b), both_zero(f, a, b)));
    case OP_FLT:
        return smt_and(solver, smt_and(solver, is_ordered(f, a, b), precedes(f, a, b)),
                       Z3_mk_not(z3, both_zero(f, a, b)));
    case OP_FMIN:
    case OP_FMAX: {
        Z3_ast wins = op == OP_FMIN ? precedes(f, a, b) : precedes(f, b, a);
        return Z3_mk_ite(z3, is_nan(f, a), canonical(f, b),
                         Z3_mk_ite(z3, smt_or(solver, is_nan(f, b), wins), a, b));
    }
    case OP_NAN_FROM: {
        Z3_ast quieted = Z3_mk_bvor(z3, magnitude(f, b), bits(f, float_quiet_bit(f.format)));
        return smt_and(solver, is_nan(f, b),
                       smt_or(solver, Z3_mk_eq(z3, magnitude(f, a), magnitude(f, b)),
                              Z3_mk_eq(z3, magnitude(f, a), quieted)));
    }
    case OP_NAN_PICK: {
        Z3_ast preferred = Z3_mk_bvor(z3, Z3_mk_bvand(z3, b, bits(f, float_sign(f.format))),
                                      bits(f, float_nan(f.format)));
        return Z3_mk_ite(z3, is_nan(f, a),
                         Z3_mk_ite(z3, smt_and(solver, c, is_nan(f, b)), b, preferred), a);
    }
    default:
        return NULL;
    }
}

static Z3_sort float_sort(Floats f) {
    unsigned fraction = float_fraction_bits(f.format);
    return Z3_mk_fpa_sort(f.z3, f.width - fraction - 1, fraction + 1);
}

static Z3_ast as_float(Floats f, Z3_ast a) {
    Z3_ast known = a ? g_hash_table_lookup(f.solver->floats, a) : NULL;
    if (!a || (known && Z3_get_sort(f.z3, known) == float_sort(f)))
        return known;
    return Z3_mk_fpa_to_fp_bv(f.z3, a, float_sort(f));
}

static Z3_ast from_float(Floats f, Z3_ast real) {
    Z3_ast result = Z3_mk_ite(f.z3, Z3_mk_fpa_is_nan(f.z3, real), bits(f, float_nan(f.format)),
                              Z3_mk_fpa_to_ieee_bv(f.z3, real));
    g_hash_table_insert(f.solver->floats, result, real);
    return result;
}

// Z3 leaves the conversion open outside the integer's range, so it is only asked inside.
static Z3_ast to_integer(Floats f, Z3_ast a, unsigned width, bool is_signed) {
    Z3_context z3 = f.z3;
    Z3_ast end =
        bits(f, float_from_double(f.format, (double)bits_sign(width) * (is_signed ? 1 : 2)));
    Z3_ast size = Z3_mk_fpa_to_ubv(z3, Z3_mk_fpa_rtz(z3), as_float(f, magnitude(f, a)), width);
    Z3_ast fits = Z3_mk_bvult(z3, magnitude(f, a), end), zero = smt_number(f.solver, width, 0);
    Z3_ast largest = smt_number(f.solver, width, bits_ones(width - is_signed));
    Z3_ast below =
        is_signed ? Z3_mk_ite(z3, fits, Z3_mk_bvneg(z3, size), Z3_mk_bvnot(z3, largest)) : zero;
    Z3_ast result =
        Z3_mk_ite(z3, is_nan(f, a), zero,
                  Z3_mk_ite(z3, is_negative(f, a), below, Z3_mk_ite(z3, fits, size, largest)));
    return width == 1 ? Z3_mk_eq(z3, result, smt_number(f.solver, 1, 1)) : result;
}

// Through an exact float with room for any integer: Z3 4.8 misrounds wide integers into narrow
// floats.
static Z3_ast from_integer(Floats f, Z3_ast a, bool is_signed) {
    Z3_context z3 = f.z3;
    Z3_ast even = Z3_mk_fpa_rne(z3);
    unsigned width = Z3_get_bv_sort_size(z3, Z3_get_sort(z3, a));
    if (width < 8)
        a = (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, 8 - width, a);
    bool is_roomy = f.format == FORMAT_DOUBLE || (f.format == FORMAT_FLOAT && width <= 64);
    Z3_ast real = (is_signed ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned)(
        z3, even, a, is_roomy ? float_sort(f) : Z3_mk_fpa_sort(z3, 11, MAX(width, 8) + 1));
    return is_roomy ? real : Z3_mk_fpa_to_fp_float(z3, even, real, float_sort(f));
}

static Z3_ast by_rounding(Floats f, const TermNode *node, const Z3_ast *in) {
    static Z3_ast (*const modes[])(Z3_context) = {Z3_mk_fpa_rne, Z3_mk_fpa_rna, Z3_mk_fpa_rtp,
                                                  Z3_mk_fpa_rtn, Z3_mk_fpa_rtz};
    Z3_context z3 = f.z3;
    if (node->op == OP_FTO_SIGNED || node->op == OP_FTO_UNSIGNED)
        return to_integer(f, in[0], node->width, node->op == OP_FTO_SIGNED);
    if (node->op == OP_FFROM_SIGNED || node->op == OP_FFROM_UNSIGNED)
        return from_float(f, from_integer(f, in[0], node->op == OP_FFROM_SIGNED));
    Z3_ast even = Z3_mk_fpa_rne(z3), a = as_float(f, in[0]), b = as_float(f, in[1]);
    switch (node->op) {
    case OP_FADD:
        return from_float(f, Z3_mk_fpa_add(z3, even, a, b));
    case OP_FMUL:
        return from_float(f, Z3_mk_fpa_mul(z3, even, a, b));
    case OP_FDIV:
        return from_float(f, Z3_mk_fpa_div(z3, even, a, b));
    case OP_FMA:
        return from_float(f, Z3_mk_fpa_fma(z3, even, a, b, as_float(f, in[2])));
    case OP_FSQRT:
        return from_float(f, Z3_mk_fpa_sqrt(z3, even, a));
    case OP_FROUND:
        return from_float(f, Z3_mk_fpa_round_to_integral(z3, modes[node->imm >> 8](z3), a));
    default:
        f = floats_of(f.solver, node->imm >> 8);
        return from_float(f, Z3_mk_fpa_to_fp_float(z3, even, a, float_sort(f)));
    }
}

// Even unmodelled, arithmetic gives the one NaN, and gives it for any NaN.
static Z3_ast by_guessing(Floats f, const TermNode *node, const Term *operands, const Z3_ast *in) {
    Z3_ast result = smt_uninterpreted(f.solver, node, operands);
    Z3_ast has_nan = Z3_mk_false(f.z3);
    if (node->op == OP_FTO_SIGNED || node->op == OP_FTO_UNSIGNED)
        return result;
    for (unsigned i = 0; wave_ops[node->op].properties & OP_IS_ARITHMETIC && i < node->count; i++)
        has_nan = smt_or(f.solver, has_nan, is_nan(f, in[i]));
    if (node->op == OP_FCONVERT)
        f = floats_of(f.solver, node->imm >> 8);
    bool makes_nan = node->op != OP_FCONVERT && node->op != OP_FROUND &&
                     wave_ops[node->op].properties & OP_IS_ARITHMETIC;
    Z3_ast otherwise =
        makes_nan ? canonical(f, result) : Z3_mk_ite(f.z3, is_nan(f, result), bits(f, 0), result);
    return Z3_mk_ite(f.z3, has_nan, bits(f, float_nan(f.format)), otherwise);
}

Z3_ast translate_float(Solver *solver, const TermNode *node, const Term *operands) {
    if (solver->query.hides_floats && node->op != OP_FNEG && node->op != OP_FABS) {
        solver->hid_floats = true;
        return smt_uninterpreted(solver, node, operands);
    }
    Floats f = floats_of(solver, node->imm & 0xff);
    Z3_ast in[3] = {0};
    for (unsigned i = 0; i < node->count; i++)
        in[i] = i == 0 ? translate_bits(solver, operands[i]) : translate(solver, operands[i]);
    Z3_ast result = by_logic(f, node->op, in[0], in[1], in[2]);
    if (result)
        return result;
    // Z3's remainder is IEEE's, not C's.
    if (!solver->query.is_exact || node->op == OP_FREM) {
        solver->abstracted |= node->op != OP_FREM;
        return by_guessing(f, node, operands, in);
    }
    solver->has_floats = true;
    return by_rounding(f, node, in);
}
