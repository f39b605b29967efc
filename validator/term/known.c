// Which bits of a term are the same for all inputs.
#include "validator/term/rules.h"

typedef struct {
    Bits zeros, ones;
} Known;

static Known known_of(const TermGraph *graph, Term term) {
    return (Known){term_node(graph, term)->zeros, term_node(graph, term)->ones};
}

static Known at_most(Bits limit) {
    return (Known){~bits_ones(bits_length(limit)), 0};
}

// A carry is known where the largest and the smallest sum agree on it.
static Known sum(Known a, Known b) {
    Bits largest = ~a.zeros + ~b.zeros, smallest = a.ones + b.ones;
    Bits carry_known = ~(largest ^ a.zeros ^ b.zeros) | (smallest ^ a.ones ^ b.ones);
    Bits known = (a.zeros | a.ones) & (b.zeros | b.ones) & carry_known;
    return (Known){~largest & known, smallest & known};
}

static Known product(Known a, Known b, unsigned width) {
    Bits mask = bits_ones(width), largest;
    if ((b.zeros | b.ones) == mask && bits_popcount(b.ones) == 1)
        return (Known){a.zeros * b.ones | (b.ones - 1), a.ones * b.ones};
    Bits low = bits_ones(bits_trailing_zeros(~a.zeros) + bits_trailing_zeros(~b.zeros));
    bool wraps = __builtin_mul_overflow(~a.zeros & mask, ~b.zeros & mask, &largest);
    return (Known){low | (wraps ? 0 : at_most(largest).zeros), 0};
}

static Known transfer(const TermGraph *graph, const TermNode *node, const Term *operands) {
    unsigned width = node->width, from = term_width(graph, operands[0]);
    Known a = known_of(graph, operands[0]);
    Known b = known_of(graph, node->count > 1 ? operands[1] : NO_TERM);
    Bits largest = unsigned_max(graph, operands[0]);
    switch (node->op) {
    case OP_NOT:
        return (Known){a.ones, a.zeros};
    case OP_AND:
        return (Known){a.zeros | b.zeros, a.ones & b.ones};
    case OP_OR:
        return (Known){a.zeros & b.zeros, a.ones | b.ones};
    case OP_XOR:
        return (Known){(a.zeros & b.zeros) | (a.ones & b.ones),
                       (a.zeros & b.ones) | (a.ones & b.zeros)};
    case OP_ADD:
        return sum(a, b);
    case OP_MUL:
        return product(a, b, width);
    case OP_UDIV:
        return b.ones ? at_most(largest / b.ones) : (Known){0};
    case OP_UREM:
        return at_most(b.ones ? MIN(largest, unsigned_max(graph, operands[1]) - 1) : largest);
    case OP_SHL:
        return (Known){bits_ones(bits_trailing_zeros(~a.zeros)), 0};
    case OP_LSHR:
        return at_most(largest);
    case OP_POPCOUNT:
    case OP_LEADING_ZEROS:
    case OP_TRAILING_ZEROS:
        return at_most(width);
    case OP_SELECT: {
        Known c = known_of(graph, operands[2]);
        return (Known){b.zeros & c.zeros, b.ones & c.ones};
    }
    case OP_ZEXT:
        return (Known){a.zeros | ~bits_ones(from), a.ones};
    case OP_SEXT:
        return (Known){(Bits)bits_signed(a.zeros, from), (Bits)bits_signed(a.ones, from)};
    case OP_EXTRACT:
        return (Known){a.zeros >> node->imm, a.ones >> node->imm};
    case OP_CONCAT:
        return (Known){a.zeros << (width - from) | b.zeros, a.ones << (width - from) | b.ones};
    case OP_FABS:
    case OP_FFROM_UNSIGNED:
        return (Known){bits_sign(width), 0};
    default:
        return (Known){0};
    }
}

void find_known_bits(const TermGraph *graph, TermNode *node, const Term *operands) {
    Known known = transfer(graph, node, operands);
    node->zeros = known.zeros & bits_ones(node->width);
    node->ones = known.ones & bits_ones(node->width);
}

SignedRange signed_range(const TermGraph *graph, Term term) {
    if (term_op(graph, term) == OP_SEXT)
        return signed_range(graph, term_operand(graph, term, 0));
    const TermNode *node = term_node(graph, term);
    Bits sign = bits_sign(node->width), free_sign = sign & ~(node->zeros | node->ones);
    return (SignedRange){bits_signed(node->ones | free_sign, node->width),
                         bits_signed(unsigned_max(graph, term) & ~free_sign, node->width)};
}
