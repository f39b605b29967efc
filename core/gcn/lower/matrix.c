// MFMA and WMMA, dense and sparse: D = A * B + C, with each matrix spread over the lanes. The CDNA
// ISA, "Matrix Arithmetic Instructions"; the RDNA ISA, "Wave Matrix Multiply Accumulate". An
// opcode's name gives its shape and types. The order of the additions is not documented; here k
// rises.
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/minifloat.h"
#include "core/gcn/lower/operands.h"

#include <math.h>
#include <string.h>

enum { MOST_DWORDS = 32, MOST_K = 128, SCALE_BLOCK = 32 };

// A or B. The lanes form groups, each of which has `each` values of k for all rows, or columns.
typedef struct {
    const Element *type;
    unsigned each, groups;
    bool is_split; // the second half of a lane's values lies in the second half of k
    Reg values[MOST_K];
    Reg scale; // or 0
} Factor;

typedef struct {
    unsigned size, depth, blocks; // M and N, K, and how many products there are
    const Element *sum_type;
    FloatFormat format; // in which floats are summed
    bool is_sparse, is_scaled;
    unsigned sums; // in each lane
    Factor a, b;
} Product;

static bool is_wmma(const Machine *m) {
    return m->features & GFX11_UP;
}

// "v_mfma_f32_32x32x4_2b_f16", or on gfx90a "v_mfma_f32_32x32x4f16"
static bool read_name(Machine *m, Product *product) {
    static const char *const formats[] = {"fp8", "bf8", "fp6", "bf6", "fp4", "", "", ""};
    const char *name = m->instruction->opcode->name;
    product->is_sparse = name[2] == 's';
    product->is_scaled = strstr(name, "_scale_");
    const char *sum = strchr(name + strlen(product->is_scaled ? "v_mfma_scale" : "v_mfma"), '_');
    char *rest = sum ? strchr(sum + 1, '_') : NULL;
    unsigned shape[3] = {0};
    for (unsigned i = 0; rest && *rest && i < 3; i++)
        shape[i] = g_ascii_strtoull(rest + 1, &rest, 10);
    if (!shape[2] || shape[2] > MOST_K || shape[0] != shape[1] ||
        (shape[0] != 4 && shape[0] != 16 && shape[0] != 32))
        return false;
    product->size = shape[0];
    product->depth = shape[2];
    rest += *rest == '_';
    rest +=
        g_ascii_isdigit(*rest) ? strspn(rest, "0123456789b_") - g_str_has_suffix(rest, "bf16") : 0;
    bool is_open = !strcmp(rest, "f8f6f4");
    const Element *second =
        strchr(rest, '_') ? element_named(strchr(rest, '_') + 1, m->features) : NULL;
    product->sum_type = element_named(sum + 1, m->features);
    product->a.type =
        element_named(is_open ? formats[integer_modifier(m, "cbsz", 0) & 7] : rest, m->features);
    product->b.type = is_open
                          ? element_named(formats[integer_modifier(m, "blgp", 0) & 7], m->features)
                      : second ? second
                               : product->a.type;
    product->a.is_split = is_open && product->a.type && product->a.type->width == 8;
    product->b.is_split = is_open && product->b.type && product->b.type->width == 8;
    return product->sum_type && product->a.type && product->b.type;
}

// gfx11 keeps a 16-bit sum in half a dword of its own.
static unsigned sum_stride(const Machine *m, const Product *product) {
    return m->features & GFX11 ? 32 : product->sum_type->width;
}

static bool read_shape(Machine *m, Product *product) {
    if (!read_name(m, product))
        return false;
    unsigned dwords = operand_at(m, 0)->count, area = product->size * product->size;
    product->format = product->sum_type->width == 64 ? FORMAT_DOUBLE : FORMAT_FLOAT;
    product->sums = dwords * 32 / sum_stride(m, product);
    product->blocks = product->sums * m->wave_size / area;
    if (!product->blocks || dwords > MOST_DWORDS || product->blocks * product->size > m->wave_size)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        Factor *factor = side ? &product->b : &product->a;
        unsigned most_groups = m->wave_size / (product->size * product->blocks),
                 count = operand_at(m, 1 + side)->count;
        factor->each =
            MIN(count * 32 / factor->type->width << (product->is_sparse && !side), product->depth);
        // An intrinsic has room for the widest of its formats.
        if (strstr(m->instruction->opcode->name, "f8f6f4"))
            factor->each = MIN(factor->each, SCALE_BLOCK);
        if (!factor->each || count > MOST_DWORDS || product->depth % factor->each ||
            (factor->groups = product->depth / factor->each) > most_groups)
            return false;
    }
    // The sparse products that gfx950 added are two of gfx942's side by side.
    product->b.is_split |= product->is_sparse && !is_wmma(m) && operand_at(m, 2)->count == 8;
    return true;
}

// As the type in which it is multiplied. For integers, neg_lo says that they are signed.
static Reg factor_value(Machine *m, const Product *product, unsigned side, const Reg *dwords,
                        unsigned index) {
    const Element *type = side ? product->b.type : product->a.type;
    Reg bits = element_at(m, dwords, index, type->width);
    bool is_integer = type->kind == ELEMENT_INTEGER;
    const char *name = !is_wmma(m) ? "neg" : index % 2 && !is_integer ? "neg_hi" : "neg_lo";
    bool is_set = list_modifier(m, name, 0, NULL) >> side & 1;
    if (is_integer)
        return resize(m, bits, 32, is_set || !is_wmma(m));
    return apply_sign_modifiers(m, element_value(m, type, bits, product->format), false, is_set);
}

// Of each four values two are stored, and two bits of the last operand give the place of each.
static void spread(Machine *m, Factor *a) {
    unsigned set =
        is_wmma(m) ? integer_modifier(m, "index_key", 0)
                   : (integer_modifier(m, "cbsz", 0) & 3 ? 0 : -1) & integer_modifier(m, "abid", 0);
    Reg places = with_constant(m, OP_LSHR, plain_operand(m, 3, U32), set * a->each % 32);
    for (unsigned k = a->each; k--;) {
        Reg value = constant(m, width_of(m, a->values[0]), 0);
        for (unsigned stored = k / 4 * 2; stored < k / 4 * 2 + 2; stored++)
            value = choose(m, with_constant(m, OP_EQ, field(m, places, 2 * stored % 32, 2), k % 4),
                           a->values[MOST_K / 2 + stored], value);
        a->values[k] = value;
    }
}

// A byte that op_sel and op_sel_hi pick is a biased exponent.
static Reg read_scale(Machine *m, unsigned side) {
    unsigned byte = (list_modifier(m, "op_sel", 0, NULL) >> side & 1) +
                    2 * (list_modifier(m, "op_sel_hi", 0, NULL) >> side & 1);
    bool is_real = operand_at(m, 4 + side)->kind == OPERAND_REAL;
    Reg exponent =
        widen(m, field(m, plain_operand(m, 4 + side, F32), is_real ? 23 : 8 * byte, 8), 32);
    Reg scale = float_convert(m, power_of_two(m, with_constant(m, OP_SUB, exponent, 127)),
                              FORMAT_DOUBLE, FORMAT_FLOAT);
    return choose(m, with_constant(m, OP_EQ, exponent, 255), float_constant(m, FORMAT_FLOAT, NAN),
                  scale);
}

static void read_factor(Machine *m, Product *product, unsigned side) {
    Factor *factor = side ? &product->b : &product->a;
    const Operand *operand = operand_at(m, 1 + side);
    bool is_sparse = product->is_sparse && !side;
    Reg dwords[MOST_DWORDS];
    read_dwords(m, operand, operand->count, U32, dwords);
    for (unsigned i = 0; i < factor->each >> is_sparse; i++)
        factor->values[i] = factor->values[is_sparse ? MOST_K / 2 + i : i] =
            factor_value(m, product, side, dwords, i);
    if (is_sparse)
        spread(m, factor);
    factor->scale = product->is_scaled ? read_scale(m, side) : 0;
}

// Which element of D one of a lane's sums is. Its column is the lane's number, modulo the size.
typedef struct {
    Reg row, block;
} Position;

static Position position_of_sum(Machine *m, const Product *product, unsigned index) {
    unsigned size = product->size, groups = m->wave_size / size;
    Reg group = with_constant(m, OP_LSHR, m->lane_id, __builtin_ctz(size)),
        zero = constant(m, 32, 0);
    if (m->features & GFX11)
        return (Position){with_constant(m, OP_ADD, group, index * groups), zero};
    if (m->features & GFX12) {
        Reg first = either(m, with_constant(m, OP_SHL, with_constant(m, OP_AND, group, 1), 3),
                           with_constant(m, OP_SHL, with_constant(m, OP_AND, group, 2), 1));
        return (Position){with_constant(m, OP_ADD, first, index), zero};
    }
    unsigned run = product->format == FORMAT_DOUBLE ? 1 : 4; // of rows in one lane
    if (size == 4 && run == 1)
        return (Position){with_constant(m, OP_LSHR, group, 2), with_constant(m, OP_AND, group, 3)};
    if (size == 4)
        return (Position){constant(m, 32, index), group};
    unsigned each_block = size / groups, own = index % each_block;
    return (Position){with_constant(m, OP_ADD, with_constant(m, OP_MUL, group, run),
                                    own % run + own / run * run * groups),
                      constant(m, 32, index / each_block)};
}

// The lane of the first group that holds A's row. cbsz and abid give several blocks one A.
static Reg lane_of_a(Machine *m, const Product *product, Position position) {
    Reg block = position.block;
    if (m->features & GFX11) // each sixteen lanes have a copy
        return either(m, position.row, with_constant(m, OP_AND, m->lane_id, ~15u));
    if (product->blocks > 1)
        block = with_constant(
            m, OP_OR,
            with_constant(m, OP_AND, block, ~bits_ones(integer_modifier(m, "cbsz", 0) & 7)),
            integer_modifier(m, "abid", 0));
    return binary(m, OP_ADD, position.row, with_constant(m, OP_MUL, block, product->size));
}

// blgp moves B between the lanes.
static Reg swizzle_b(Machine *m, const Product *product, Reg lane) {
    bool is_format = strstr(m->instruction->opcode->name, "f8f6f4");
    int64_t pattern =
        is_wmma(m) || is_format || product->is_sparse ? 0 : integer_modifier(m, "blgp", 0) & 7;
    if (pattern == 3)
        return with_constant(m, OP_AND, with_constant(m, OP_ADD, lane, 16), 63);
    if (pattern >= 4)
        return with_constant(m, OP_OR, with_constant(m, OP_AND, lane, 15), 16 * (pattern - 4));
    return pattern ? with_constant(m, OP_OR, with_constant(m, OP_AND, lane, 31), 32 * (pattern - 1))
                   : lane;
}

// The values of one row of A or column of B, by k, given its lane in the first group.
static void gather(Machine *m, const Product *product, const Factor *factor, Reg first,
                   Reg *values) {
    unsigned stride = product->size * product->blocks, run = factor->each >> factor->is_split;
    Reg lanes[MOST_K];
    for (unsigned group = 0; group < factor->groups; group++) {
        lanes[group] = with_constant(m, OP_ADD, first, group * stride);
        lanes[group] = factor == &product->b ? swizzle_b(m, product, lanes[group]) : lanes[group];
    }
    for (unsigned k = 0; k < product->depth; k++) {
        unsigned index = k % run + k / (run * factor->groups) * run;
        values[k] = binary(m, OP_READ_LANE, factor->values[index], lanes[k / run % factor->groups]);
        if (factor->scale)
            values[k] = float_op(
                m, OP_FMUL, product->format, values[k],
                binary(m, OP_READ_LANE, factor->scale, lanes[k / SCALE_BLOCK % factor->groups]));
    }
}

static Reg add_integer_products(Machine *m, const Product *product, Reg sum, const Reg *row,
                                const Reg *column) {
    Reg products = constant(m, 32, 0);
    for (unsigned k = 0; k < product->depth; k++)
        products = binary(m, OP_ADD, products, binary(m, OP_MUL, row[k], column[k]));
    Reg total = binary(m, OP_ADD, sum, products);
    if (!modifier(m, "clamp"))
        return total;
    Reg limit = with_constant(m, OP_XOR, with_constant(m, OP_ASHR, total, 31), bits_sign(32));
    return choose(m, binary(m, OP_SADD_WRAPS, sum, products), limit, total);
}

static Reg add_products(Machine *m, const Product *product, Reg bits, const Reg *row,
                        const Reg *column) {
    const Element *type = product->sum_type;
    if (type->kind == ELEMENT_INTEGER)
        return add_integer_products(m, product, bits, row, column);
    Reg sum = apply_sign_modifiers(m, element_value(m, type, bits, product->format),
                                   list_modifier(m, "neg_hi", 0, NULL) & 4,
                                   list_modifier(m, is_wmma(m) ? "neg_lo" : "neg", 0, NULL) & 4);
    for (unsigned k = 0; k < product->depth; k++)
        sum = wave_float(&m->builder, OP_FMA, product->format, row[k], column[k], sum);
    return float_convert(m, sum, product->format, type->format);
}

// A constant stands for every element.
static void read_addend(Machine *m, const Product *product, Reg *dwords) {
    const Element *type = product->sum_type;
    const Operand *addend = operand_at(m, product->is_sparse ? 0 : 3);
    unsigned count = operand_at(m, 0)->count;
    OperandType as = type->width == 64             ? F64
                     : type->width == 32           ? F32
                     : type->format == FORMAT_HALF ? F16
                                                   : BF16;
    read_dwords(m, addend, count, as, dwords);
    for (unsigned i = 0; addend->kind != OPERAND_REGISTER && type->width == 16 && i < count; i++)
        dwords[i] = join_halves(m, field(m, dwords[i], 0, 16), field(m, dwords[i], 0, 16));
}

static void multiply(Machine *m, const Product *product) {
    unsigned width = product->sum_type->width, count = operand_at(m, 0)->count;
    unsigned half =
        width == 16 && m->features & GFX11 ? list_modifier(m, "op_sel", 0, NULL) >> 2 & 1 : 0;
    Reg addends[MOST_DWORDS], results[MOST_DWORDS], row[MOST_K], column[MOST_K], block = 0;
    read_addend(m, product, addends);
    if (width == 16 && m->features & GFX11)
        read_dwords(m, operand_at(m, 0), count, U32, results);
    else
        memcpy(results, addends, count * sizeof *results);
    Reg own_column =
        m->features & GFX11 ? m->lane_id : with_constant(m, OP_AND, m->lane_id, product->size - 1);
    for (unsigned i = 0; i < product->sums; i++) {
        Position position = position_of_sum(m, product, i);
        if (!block || (position.block != block && product->size > 4))
            gather(m, product, &product->b,
                   binary(m, OP_ADD, own_column,
                          with_constant(m, OP_MUL, position.block, product->size)),
                   column);
        block = position.block;
        gather(m, product, &product->a, lane_of_a(m, product, position), row);
        unsigned index = i * sum_stride(m, product) / width + half, first = index * width / 32;
        Reg sum = add_products(m, product, element_at(m, addends, index, width), row, column);
        for (unsigned dword = 0; dword < width / 32; dword++)
            results[first + dword] = dword_of(m, sum, dword);
        if (width == 16)
            results[first] = replace_field(m, results[first], index % 2 * 16, sum);
    }
    write_dwords(m, operand_at(m, 0), count, results);
}

void form_matrix(Machine *m) {
    Product product = {0};
    if (!read_shape(m, &product)) {
        gcn_unsupported(m, "this shape of matrices");
        return;
    }
    expect_operands(m, product.is_scaled ? 6 : 4);
    unsure_if(
        m,
        bit_not(m, with_constant(m, OP_EQ, whole_ballot(m, exec_bit(m)), bits_ones(m->wave_size))),
        "a matrix instruction while some lanes are inactive");
    read_factor(m, &product, 0);
    read_factor(m, &product, 1);
    if (!m->error)
        multiply(m, &product);
}
