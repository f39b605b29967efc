// Floating-point instructions and intrinsics, with the freedom that NaNs, fast-math flags, !fpmath
// and denormal modes leave.
#include "core/wave/floats.h"
#include "core/lower/values/promises.h"

#include <math.h>
#include <string.h>

enum { TAG_ZERO_SIGN, TAG_FLUSH, TAG_FUSE, TAG_SIGNALING };
enum { MODE_IEEE, MODE_PRESERVE_SIGN, MODE_POSITIVE_ZERO };

static Reg floating(Lowering *l, WaveOp op, WaveType type, Reg a, Reg b) {
    return wave_float(&l->builder, op, type.format, a, b, 0);
}

static Reg number(Lowering *l, WaveType type, double value) {
    return constant(l, type.width, float_from_double(type.format, value));
}

static Reg is_nan(Lowering *l, Scalar a) {
    return floating(l, OP_FISNAN, a.type, a.value, 0);
}

static Reg either_of(Lowering *l, unsigned tag, Scalar first, Reg second, Reg when) {
    if (is_constant(l, when, 0))
        return first.value;
    if (l->pair->options.for_launch)
        return wave_float(&l->builder, OP_FEITHER, first.type.format, first.value, second, when);
    Reg chosen = choice(l, CHOICE_FLOAT, tag, first.value, when);
    return pick(l, binary(l, OP_EQ, chosen, second), second, first.value);
}

// Comparisons, not bits, so that nothing depends on which NaN a value is.
static Reg has_magnitude(Lowering *l, Scalar a, unsigned positive_class) {
    WaveType type = a.type;
    Reg size = floating(l, OP_FABS, type, a.value, 0), zero = number(l, type, 0);
    Reg least_normal = constant(l, type.width, (Bits)1 << float_fraction_bits(type.format));
    Reg infinity = number(l, type, INFINITY);
    if (positive_class & CLASS_ZERO)
        return floating(l, OP_FEQ, type, a.value, zero);
    if (positive_class & CLASS_INFINITE)
        return floating(l, OP_FEQ, type, size, infinity);
    Reg is_small = floating(l, OP_FLT, type, size, least_normal);
    if (positive_class & CLASS_SUBNORMAL)
        return both(l, is_small, floating(l, OP_FLT, type, zero, size));
    return both(l, invert(l, is_small), floating(l, OP_FLT, type, size, infinity));
}

// Of two classes that `second` tells apart, the ones that are wanted.
static Reg narrow_to(Lowering *l, Reg in_either, Reg second, bool wants_first, bool wants_second) {
    if (wants_first && wants_second)
        return in_either;
    return both(l, in_either, wants_second ? second : invert(l, second));
}

// Bits 0 and 1 are signaling and quiet NaNs; 2 to 9 run from minus to plus infinity.
Reg is_in_classes(Lowering *l, Scalar a, unsigned classes) {
    Reg result = l->no;
    if (classes & CLASS_NAN) {
        Reg quiet = slice(l, a.value, float_fraction_bits(a.type.format) - 1, 1);
        result = narrow_to(l, is_nan(l, a), quiet, classes & 1, classes & 2);
    }
    for (unsigned bit = 6; bit <= 9; bit++) {
        bool positive = classes >> bit & 1, negative = classes >> (11 - bit) & 1;
        if (positive || negative)
            result = either(l, result,
                            narrow_to(l, has_magnitude(l, a, 1U << bit), is_negative(l, a.value),
                                      positive, negative));
    }
    return result;
}

static Reg parse_mode(Lowering *l, const char *text, const char *key) {
    if (g_str_has_prefix(text, "preserve-sign"))
        return constant(l, 2, MODE_PRESERVE_SIGN);
    if (g_str_has_prefix(text, "positive-zero"))
        return constant(l, 2, MODE_POSITIVE_ZERO);
    if (!g_str_has_prefix(text, "dynamic"))
        return constant(l, 2, MODE_IEEE);
    WaveInput input = {key, key, INPUT_ID, integer_type(2), .uniform = true, .span = 3};
    return read_state(l, input);
}

static Reg denormal_mode(Lowering *l, FloatFormat format, bool of_inputs) {
    static const char *const keys[] = {"denormal.out", "denormal.in", "denormal.out.f32",
                                       "denormal.in.f32"};
    unsigned index = 2 * (format == FORMAT_FLOAT) + of_inputs;
    if (!l->denormal_modes[index]) {
        const char *text =
            format == FORMAT_FLOAT ? string_attribute(l->function, "denormal-fp-math-f32") : NULL;
        const char *key = keys[text ? index : of_inputs];
        text = text ? text : string_attribute(l->function, "denormal-fp-math");
        if (text && of_inputs && strchr(text, ','))
            text = strchr(text, ',') + 1;
        l->denormal_modes[index] = parse_mode(l, text ? text : "ieee", key);
    }
    return l->denormal_modes[index];
}

// Denormal inputs must be flushed and results may be.
static Scalar flush(Lowering *l, Scalar a, bool is_input, bool is_optional) {
    Reg mode = denormal_mode(l, a.type.format, is_input);
    if (is_constant(l, mode, MODE_IEEE))
        return a;
    Reg when = both(l, is_nonzero(l, mode), is_in_classes(l, a, CLASS_SUBNORMAL));
    Reg zero = pick(l, equals(l, mode, MODE_POSITIVE_ZERO), number(l, a.type, 0),
                    binary_with(l, OP_AND, a.value, float_sign(a.type.format)));
    a.value = is_optional ? either_of(l, TAG_FLUSH, a, zero, when) : pick(l, when, zero, a.value);
    return a;
}

// The back end drops operations such as x * 1.0, and their flushing with them.
static Scalar as_input(Lowering *l, Scalar a) {
    return flush(l, a, true, l->pair->options.for_machine_code || l->pair->options.for_launch);
}

static Reg any_zero(Lowering *l, unsigned flags, Scalar a) {
    if (!(flags & LLVMFastMathNoSignedZeros))
        return a.value;
    return either_of(l, TAG_ZERO_SIGN, a, floating(l, OP_FNEG, a.type, a.value, 0),
                     is_in_classes(l, a, CLASS_ZERO));
}

static Reg breaks_flags(Lowering *l, unsigned flags, Scalar a) {
    if (a.type.kind != TYPE_FLOAT)
        return l->no;
    return is_in_classes(l, a,
                         (flags & LLVMFastMathNoNaNs ? CLASS_NAN : 0) |
                             (flags & LLVMFastMathNoInfs ? CLASS_INFINITE : 0));
}

Scalar apply_value_flags(Lowering *l, unsigned flags, Scalar scalar) {
    if (scalar.type.kind != TYPE_FLOAT ||
        !(flags & (LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros)))
        return scalar;
    scalar = sample_bytes(l, scalar);
    poison_if(l, &scalar, breaks_flags(l, flags, scalar));
    scalar.value = any_zero(l, flags, scalar);
    return scalar;
}

// One bit for each half ulp, so that a subset is a smaller error.
static uint32_t ulps_licence(Lowering *l, LLVMValueRef instruction) {
    enum { STEPS = 22 };
    LLVMValueRef accuracy = node_operand(metadata_named(instruction, "fpmath"), 0);
    if (!accuracy)
        return 0;
    LLVMBool inexact;
    double halves = 2 * LLVMConstRealGetDouble(accuracy, &inexact);
    if (halves > STEPS || halves != floor(halves))
        promise_here(
            l, (Promise){format_text(l->pair, "!fpmath %g", halves / 2), .traits = ROW_TIMELESS});
    return (uint32_t)bits_ones((unsigned)fmin(ceil(halves), STEPS)) * LICENCE_ULPS;
}

static uint32_t licence_of(Lowering *l, const Operation *op) {
    return (op->flags & LLVMFastMathAllowReassoc ? LICENCE_REASSOC : 0) |
           (op->flags & LLVMFastMathAllowReciprocal ? LICENCE_RECIPROCAL : 0) |
           (op->flags & LLVMFastMathAllowContract ? LICENCE_CONTRACT : 0) |
           (op->flags & LLVMFastMathApproxFunc ? LICENCE_FUNCTION : 0) |
           ulps_licence(l, op->handle);
}

// The NaN of another format that has the top of its payload.
static Reg convert_nan(Lowering *l, Scalar a, WaveType type) {
    unsigned from = float_fraction_bits(a.type.format), to = float_fraction_bits(type.format);
    Reg fraction = from >= to ? slice(l, a.value, from - to, to)
                              : join(l, slice(l, a.value, 0, from), constant(l, to - from, 0));
    return binary_with(l, OP_OR, resize(l, fraction, type.width), float_infinity(type.format));
}

// LangRef, "Behavior of Floating-Point NaN values".
static Reg any_nan(Lowering *l, Scalar exact, const Scalar *in, unsigned count) {
    WaveType type = exact.type;
    Reg nan = choice(l, CHOICE_NAN, 0, exact.value, is_nan(l, exact)), propagates = l->no;
    for (const Scalar *it = in; it < in + count; it++) {
        Reg from = it->type.format == type.format
                       ? floating(l, OP_NAN_FROM, type, nan, it->value)
                       : both(l, is_nan(l, *it),
                              floating(l, OP_NAN_FROM, type, nan, convert_nan(l, *it, type)));
        propagates = either(l, propagates, from);
    }
    return wave_float(&l->builder, OP_NAN_PICK, type.format, exact.value, nan, propagates);
}

static Scalar under_flags(Lowering *l, const Operation *op, Scalar result, const Scalar *in,
                          unsigned count) {
    result = apply_value_flags(l, op->flags, result);
    for (unsigned i = 0; i < count; i++)
        poison_if(l, &result, breaks_flags(l, op->flags, in[i]));
    return result;
}

// A launch bounds the primitive that gave `exact` by its licence, and lets a NaN be any.
static Reg bounded(Lowering *l, WaveType type, uint32_t licence, Reg exact) {
    uint32_t format = type.format == FORMAT_BFLOAT ? LICENCE_OF_BFLOAT : 0;
    return licence ? approximate(l, licence | format, exact, l->yes) : exact;
}

// LangRef's afn is about functions, and no licence changes what never rounds.
static Scalar for_launch(Lowering *l, const Operation *op, Reg exact) {
    WaveOp primitive = op->rule->primitive;
    uint32_t licence = licence_of(l, op);
    // Under afn llc narrows in two steps, and so may round the other way.
    if (op->rule->opcode == LLVMFPTrunc && licence & LICENCE_FUNCTION)
        licence |= LICENCE_CONTRACT;
    if (primitive == OP_FADD || primitive == OP_FMUL || primitive == OP_FMA ||
        primitive == OP_FCONVERT)
        licence &= ~LICENCE_FUNCTION;
    else if (primitive == OP_FMIN || primitive == OP_FROUND)
        licence = 0;
    Reg value = bounded(l, op->type, licence, exact);
    // A launch sees for itself which NaNs an instruction's own primitive gives.
    if (op->rule->intrinsic || wave_is_constant(&l->builder, exact, NULL))
        value = wave_float(&l->builder, OP_FEITHER, op->type.format, value, value,
                           is_nan(l, scalar_of(l, op->type, value)));
    return scalar_of(l, op->type, value);
}

// What an operation on the floats in[0..count) may give, if IEEE 754 gives `exact`.
static Scalar rounded(Lowering *l, const Operation *op, Reg exact, const Scalar *in,
                      unsigned count) {
    if (l->pair->options.for_launch)
        return under_flags(l, op, flush(l, for_launch(l, op, exact), false, true), in, count);
    uint32_t licence = licence_of(l, op);
    Scalar result = flush(l, scalar_of(l, op->type, exact), false, true);
    if (licence)
        result.value = approximate(l, licence, result.value, l->yes);
    if (!(op->flags & LLVMFastMathNoNaNs))
        result.value = any_nan(l, result, in, count);
    return under_flags(l, op, result, in, count);
}

static Scalar arithmetic(Lowering *l, const Operation *op, const Scalar *in) {
    WaveOp primitive = op->rule->primitive;
    unsigned count = wave_ops[primitive].operands;
    Reg values[3] = {0};
    for (unsigned i = 0; i < count; i++)
        values[i] = as_input(l, in[i]).value;
    if (op->rule->opcode == LLVMFSub)
        values[1] = floating(l, OP_FNEG, op->type, values[1], 0);
    // Folding constants would hide the terms from a launch that bounds their regrouping.
    if (l->pair->options.for_launch && op->flags & LLVMFastMathAllowReassoc &&
        wave_is_constant(&l->builder, values[0], NULL))
        values[0] = floating(l, OP_FBOUND, op->type, values[0], 0);
    // Only here does the sign of a zero operand reach more than the sign of a zero result.
    if (primitive == OP_FDIV)
        values[1] = any_zero(l, op->flags, scalar_of(l, op->type, values[1]));
    Reg exact =
        wave_float(&l->builder, primitive, op->type.format, values[0], values[1], values[2]);
    return rounded(l, op, exact, in, count);
}

static Scalar multiply_add(Lowering *l, const Operation *op, const Scalar *in) {
    WaveType type = op->type;
    Reg a = as_input(l, in[0]).value, b = as_input(l, in[1]).value, c = as_input(l, in[2]).value;
    if (l->pair->options.for_launch) {
        Reg product = bounded(l, type, (licence_of(l, op) & ~LICENCE_FUNCTION) | LICENCE_CONTRACT,
                              floating(l, OP_FMUL, type, a, b));
        product = flush(l, flush(l, scalar_of(l, type, product), false, true), true, true).value;
        return rounded(l, op, floating(l, OP_FADD, type, product, c), in, 3);
    }
    Reg fused = wave_float(&l->builder, OP_FMA, type.format, a, b, c);
    Scalar product = flush(l, scalar_of(l, type, floating(l, OP_FMUL, type, a, b)), false, true);
    Reg apart = floating(l, OP_FADD, type, as_input(l, product).value, c);
    return rounded(
        l, op, either_of(l, TAG_FUSE, scalar_of(l, type, fused), apart, differ(l, fused, apart)),
        in, 3);
}

static Scalar to_integral(Lowering *l, const Operation *op, const Scalar *in) {
    uint32_t imm = float_imm(op->type.format, op->rule->detail);
    return rounded(l, op, emit(l, OP_FROUND, op->type.width, imm, as_input(l, in[0]).value, 0), in,
                   1);
}

static Reg convert_format(Lowering *l, Scalar a, WaveType to) {
    return emit(l, OP_FCONVERT, to.width, float_imm(a.type.format, to.format), a.value, 0);
}

static Scalar convert(Lowering *l, const Operation *op, const Scalar *in) {
    return rounded(l, op, convert_format(l, as_input(l, in[0]), op->type), in, 1);
}

static Scalar change_sign(Lowering *l, const Operation *op, const Scalar *in) {
    Reg value = floating(l, op->rule->primitive, op->type, in[0].value, 0);
    return under_flags(l, op, scalar_of(l, op->type, value), in, 0);
}

static Scalar copy_sign(Lowering *l, const Operation *op, const Scalar *in) {
    Reg size = floating(l, OP_FABS, op->type, in[0].value, 0);
    Reg value = pick(l, is_negative(l, any_zero(l, op->flags, in[1])),
                     floating(l, OP_FNEG, op->type, size, 0), size);
    return under_flags(l, op, scalar_of(l, op->type, value), in, 2);
}

static Scalar canonical_form(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar result = flush(l, flush(l, in[0], true, false), false, false);
    Reg quiet = binary_with(l, OP_OR, any_nan(l, result, in, 1), float_quiet_bit(op->type.format));
    return under_flags(
        l, op, scalar_of(l, op->type, pick(l, is_nan(l, result), quiet, result.value)), in, 0);
}

// The predicate's bits are equal, greater, less and unordered.
Reg compare_floats(Lowering *l, LLVMRealPredicate predicate, Scalar a, Scalar b) {
    if (predicate & LLVMRealUNO)
        return invert(l, compare_floats(l, predicate ^ LLVMRealPredicateTrue, a, b));
    if (predicate == LLVMRealORD)
        return invert(l, either(l, is_nan(l, a), is_nan(l, b)));
    Reg x = flush(l, a, true, false).value, y = flush(l, b, true, false).value, result = l->no;
    if (predicate & LLVMRealOEQ)
        result = floating(l, OP_FEQ, a.type, x, y);
    if (predicate & LLVMRealOGT)
        result = either(l, result, floating(l, OP_FLT, a.type, y, x));
    if (predicate & LLVMRealOLT)
        result = either(l, result, floating(l, OP_FLT, a.type, x, y));
    return result;
}

static Scalar compare(Lowering *l, const Operation *op, const Scalar *in) {
    Reg holds = compare_floats(l, LLVMGetFCmpPredicate(op->handle), in[0], in[1]);
    return under_flags(l, op, scalar_of(l, op->type, holds), in, 2);
}

static Scalar test_class(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, is_in_classes(l, in[0], immediate(op, 1)));
}

enum { MAXIMUM = 1, NAN_WINS = 2, SIGNALING_MAY_WIN = 4 };

static Scalar extreme(Lowering *l, const Operation *op, const Scalar *in) {
    unsigned kind = op->rule->detail;
    Scalar a = as_input(l, in[0]), b = as_input(l, in[1]);
    Reg nan = constant(l, op->type.width, float_nan(op->type.format));
    Reg exact = floating(l, kind & MAXIMUM ? OP_FMAX : OP_FMIN, op->type, a.value, b.value);
    if (kind & NAN_WINS)
        exact = pick(l, either(l, is_nan(l, a), is_nan(l, b)), nan, exact);
    if (kind & SIGNALING_MAY_WIN && !(op->flags & LLVMFastMathNoNaNs))
        exact = either_of(l, TAG_SIGNALING, scalar_of(l, op->type, exact), nan,
                          either(l, is_in_classes(l, a, 1), is_in_classes(l, b, 1)));
    return rounded(l, op, exact, in, 2);
}

static Reg to_integer_bits(Lowering *l, const Operation *op, Scalar a) {
    return emit(l, op->rule->primitive, op->type.width, a.type.format, a.value, 0);
}

static Reg fits_integer(Lowering *l, Scalar a, unsigned width, bool is_signed) {
    WaveType type = a.type;
    double end = ldexp(1, (int)width - is_signed), least = is_signed ? -end : 0;
    bool has_number_below =
        !is_signed || width - 1 <= float_fraction_bits(type.format) ||
        isinf(float_to_double(type.format, float_from_double(type.format, end)));
    Reg is_above = has_number_below
                       ? floating(l, OP_FLT, type, number(l, type, least - 1), a.value)
                       : invert(l, floating(l, OP_FLT, type, a.value, number(l, type, least)));
    return both(l, is_above, floating(l, OP_FLT, type, a.value, number(l, type, end)));
}

static Scalar to_integer(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar result = scalar_of(l, op->type, to_integer_bits(l, op, in[0]));
    bool is_signed = op->rule->primitive == OP_FTO_SIGNED;
    poison_if(l, &result, invert(l, fits_integer(l, in[0], op->type.width, is_signed)));
    return result;
}

static Scalar to_integer_saturating(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, to_integer_bits(l, op, in[0]));
}

// What does not fit gives any number, but not poison.
static Scalar to_nearest_integer(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar a = in[0];
    a.value =
        emit(l, OP_FROUND, a.type.width, float_imm(a.type.format, op->rule->detail), a.value, 0);
    Reg value = choice(l, CHOICE_FREEZE, 0, to_integer_bits(l, op, a),
                       invert(l, fits_integer(l, a, op->type.width, true)));
    return scalar_of(l, op->type, value);
}

static Scalar from_integer(Lowering *l, const Operation *op, const Scalar *in) {
    Reg value = emit(l, op->rule->primitive, op->type.width, op->type.format, in[0].value, 0);
    Scalar result = scalar_of(l, op->type, value);
    if (op->flags & FLAG_NNEG)
        poison_if(l, &result, is_negative(l, in[0].value));
    return result;
}

// LangRef does not say how these round, so only equal operands are known to give equal results.
static Scalar library_function(Lowering *l, const Operation *op, const Scalar *in) {
    unsigned count = LLVMGetNumArgOperands(op->handle);
    Scalar operands[3];
    for (unsigned i = 0; i < count; i++) {
        operands[i] = in[i];
        if (in[i].type.kind == TYPE_FLOAT) {
            Reg nan = constant(l, in[i].type.width, float_nan(in[i].type.format));
            operands[i].value = pick(l, is_nan(l, in[i]), nan, in[i].value);
        }
    }
    Reg value = hidden_function(l, op->rule->intrinsic, op->type, operands, count);
    return rounded(l, op, value, in, in[count - 1].type.kind == TYPE_FLOAT ? count : 1);
}

enum { OF_ROOT = 1, RECIPROCAL = 2 };

static Scalar estimate(Lowering *l, const Operation *op, const Scalar *in) {
    Reg value = in[0].value;
    if (op->rule->detail & OF_ROOT)
        value = floating(l, OP_FSQRT, op->type, value, 0);
    if (op->rule->detail & RECIPROCAL)
        value = floating(l, OP_FDIV, op->type, number(l, op->type, 1), value);
    return rounded(l, op, approximate(l, LICENCE_HARDWARE, value, l->yes), in, 1);
}

// Several steps, as one factor cannot span all exponents. Going down, each is exact or leaves
// nothing for the next, so the result is rounded once.
static Scalar scale(Lowering *l, const Operation *op, const Scalar *in) {
    WaveType type = op->type;
    unsigned fraction = float_fraction_bits(type.format);
    int bias = (1 << (type.width - fraction - 2)) - 1, down = bias - 1 - (int)fraction - 1;
    Reg value = as_input(l, in[0]).value;
    Reg rest = resize_signed(l, in[1].value, MAX(32, in[1].type.width));
    unsigned steps = type.format == FORMAT_HALF ? 10 : 3;
    for (unsigned i = 1; i <= steps; i++) {
        Reg least = constant_like(l, rest, (Bits)(1 - bias)), most = constant_like(l, rest, bias);
        Reg step = pick(l, binary(l, OP_SLT, rest, least),
                        i < steps ? constant_like(l, rest, (Bits)-down) : least,
                        combine_integers(l, OP_SLT, false, rest, most));
        Reg exponent = resize(l, binary_with(l, OP_ADD, step, bias), type.width);
        value = floating(l, OP_FMUL, type, value, binary_with(l, OP_SHL, exponent, fraction));
        rest = binary(l, OP_SUB, rest, step);
    }
    return rounded(l, op, value, in, 1);
}

static Scalar split_exponent(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar a = as_input(l, in[0]);
    WaveType type = a.type;
    unsigned fraction = float_fraction_bits(type.format), exponent_bits = type.width - fraction - 1;
    unsigned half = (1U << (exponent_bits - 1)) - 2;
    Reg is_small = is_in_classes(l, a, CLASS_SUBNORMAL);
    Reg normal = pick(l, is_small,
                      floating(l, OP_FMUL, type, a.value, number(l, type, ldexp(1, (int)fraction))),
                      a.value);
    Reg is_special = is_in_classes(l, a, CLASS_NAN | CLASS_INFINITE);
    Reg is_zero = is_in_classes(l, a, CLASS_ZERO);
    if (op->field == 0) {
        Reg scaled = binary_with(l, OP_OR,
                                 binary_with(l, OP_AND, normal, ~(Bits)float_infinity(type.format)),
                                 (Bits)half << fraction);
        return rounded(l, op, pick(l, either(l, is_special, is_zero), a.value, scaled), in, 1);
    }
    Reg exponent =
        binary(l, OP_SUB, resize(l, slice(l, normal, fraction, exponent_bits), 32),
               pick(l, is_small, constant(l, 32, half + fraction), constant(l, 32, half)));
    exponent = resize_signed(l, pick(l, is_zero, constant(l, 32, 0), exponent), op->type.width);
    // Unspecified, and LLVM folds it to undef.
    return scalar_of(l, op->type, approximate(l, LICENCE_UNDEF, exponent, is_special));
}

// In order. With reassoc each step is approximate, which covers any other order.
static Scalars reduce(Lowering *l, const Operation *op) {
    bool has_start = op->rule->primitive != OP_FMIN;
    Scalars in = operand(l, op, has_start);
    Scalar result = has_start ? operand(l, op, 0).at[0] : in.at[0];
    Operation step = *op;
    step.type = result.type;
    for (uint32_t i = !has_start; i < in.count; i++) {
        Scalar pair[] = {result, in.at[i]};
        result = (has_start ? arithmetic : extreme)(l, &step, pair);
        inherit(l, &result, pair[0]);
        inherit(l, &result, pair[1]);
    }
    return one_scalar(l, apply_value_flags(l, in.count == 1 ? op->flags : 0, result));
}

#define INSTRUCTION(opcode, handler, primitive) {opcode, NULL, handler, NULL, primitive, 0, 0}
#define INTRINSIC(name, handler, primitive, detail) {0, name, handler, NULL, primitive, detail, 0}
#define LIBRARY(name) INTRINSIC(name, library_function, 0, 0)
#define REDUCTION(name, primitive, detail)                                                         \
    {0, "vector.reduce." name, NULL, reduce, primitive, detail, 0}

const Rule float_rules[] = {
    INSTRUCTION(LLVMFAdd, arithmetic, OP_FADD),
    INSTRUCTION(LLVMFSub, arithmetic, OP_FADD),
    INSTRUCTION(LLVMFMul, arithmetic, OP_FMUL),
    INSTRUCTION(LLVMFDiv, arithmetic, OP_FDIV),
    INSTRUCTION(LLVMFRem, arithmetic, OP_FREM),
    INSTRUCTION(LLVMFPExt, convert, OP_FCONVERT),
    INSTRUCTION(LLVMFPTrunc, convert, OP_FCONVERT),
    {LLVMFNeg, .each = change_sign, .primitive = OP_FNEG, .properties = RULE_REPEATABLE},
    {LLVMFCmp, .each = compare, .properties = RULE_REPEATABLE},
    INSTRUCTION(LLVMFPToSI, to_integer, OP_FTO_SIGNED),
    INSTRUCTION(LLVMFPToUI, to_integer, OP_FTO_UNSIGNED),
    INSTRUCTION(LLVMSIToFP, from_integer, OP_FFROM_SIGNED),
    INSTRUCTION(LLVMUIToFP, from_integer, OP_FFROM_UNSIGNED),
    INTRINSIC("fabs", change_sign, OP_FABS, 0),
    INTRINSIC("copysign", copy_sign, 0, 0),
    INTRINSIC("canonicalize", canonical_form, 0, 0),
    INTRINSIC("is.fpclass", test_class, 0, 0),
    INTRINSIC("sqrt", arithmetic, OP_FSQRT, 0),
    INTRINSIC("fma", arithmetic, OP_FMA, 0),
    INTRINSIC("fmuladd", multiply_add, OP_FMA, 0),
    INTRINSIC("ldexp", scale, OP_FMUL, 0),
    INTRINSIC("frexp", split_exponent, OP_FROUND, 0),
    INTRINSIC("floor", to_integral, OP_FROUND, ROUND_DOWN),
    INTRINSIC("ceil", to_integral, OP_FROUND, ROUND_UP),
    INTRINSIC("trunc", to_integral, OP_FROUND, ROUND_TO_ZERO),
    INTRINSIC("round", to_integral, OP_FROUND, ROUND_AWAY),
    INTRINSIC("roundeven", to_integral, OP_FROUND, ROUND_EVEN),
    INTRINSIC("rint", to_integral, OP_FROUND, ROUND_EVEN),
    INTRINSIC("nearbyint", to_integral, OP_FROUND, ROUND_EVEN),
    INTRINSIC("lround", to_nearest_integer, OP_FTO_SIGNED, ROUND_AWAY),
    INTRINSIC("llround", to_nearest_integer, OP_FTO_SIGNED, ROUND_AWAY),
    INTRINSIC("lrint", to_nearest_integer, OP_FTO_SIGNED, ROUND_EVEN),
    INTRINSIC("llrint", to_nearest_integer, OP_FTO_SIGNED, ROUND_EVEN),
    INTRINSIC("fptosi.sat", to_integer_saturating, OP_FTO_SIGNED, 0),
    INTRINSIC("fptoui.sat", to_integer_saturating, OP_FTO_UNSIGNED, 0),
    INTRINSIC("minnum", extreme, OP_FMIN, SIGNALING_MAY_WIN),
    INTRINSIC("maxnum", extreme, OP_FMIN, SIGNALING_MAY_WIN | MAXIMUM),
    INTRINSIC("minimum", extreme, OP_FMIN, NAN_WINS),
    INTRINSIC("maximum", extreme, OP_FMIN, NAN_WINS | MAXIMUM),
    INTRINSIC("minimumnum", extreme, OP_FMIN, 0),
    INTRINSIC("maximumnum", extreme, OP_FMIN, MAXIMUM),
    REDUCTION("fadd", OP_FADD, 0),
    REDUCTION("fmul", OP_FMUL, 0),
    REDUCTION("fmin", OP_FMIN, SIGNALING_MAY_WIN),
    REDUCTION("fmax", OP_FMIN, SIGNALING_MAY_WIN | MAXIMUM),
    REDUCTION("fminimum", OP_FMIN, NAN_WINS),
    REDUCTION("fmaximum", OP_FMIN, NAN_WINS | MAXIMUM),
    INTRINSIC("amdgcn.rcp", estimate, 0, RECIPROCAL),
    INTRINSIC("amdgcn.rsq", estimate, 0, RECIPROCAL | OF_ROOT),
    INTRINSIC("amdgcn.sqrt", estimate, 0, OF_ROOT),
    LIBRARY("sin"),
    LIBRARY("cos"),
    LIBRARY("tan"),
    LIBRARY("asin"),
    LIBRARY("acos"),
    LIBRARY("atan"),
    LIBRARY("atan2"),
    LIBRARY("sinh"),
    LIBRARY("cosh"),
    LIBRARY("tanh"),
    LIBRARY("exp"),
    LIBRARY("exp2"),
    LIBRARY("exp10"),
    LIBRARY("log"),
    LIBRARY("log2"),
    LIBRARY("log10"),
    LIBRARY("pow"),
    LIBRARY("powi"),
    {0},
};
