#include "validator/match/samples.h"

#include "core/support/rng.h"
#include "validator/term/memory.h"

void samples_clear(Samples *samples) {
    sampler_clear(&samples->sampler);
    VEC_FREE(samples->offsets);
    VEC_FREE(samples->words);
}

static Bits read_row(const Samples *samples, uint32_t row, unsigned width, unsigned sample) {
    const uint64_t *words = samples->words.at + row;
    return width <= 1    ? *words >> sample & 1
           : width <= 64 ? words[sample]
                         : (Bits)words[MAX_LANES + sample] << 64 | words[sample];
}

static Bits made_up(const Samples *samples, WaveType type, unsigned sample, uint64_t hash) {
    static const Mood moods[] = {MOOD_TAME, MOOD_TAME, MOOD_MIXED, MOOD_TINY,
                                 MOOD_TAME, MOOD_WILD, MOOD_MIXED, MOOD_TAME};
    if (type.kind == TYPE_POINTER)
        return (hash_word(hash) >> 36 << 8) & bits_ones(type.width - 1);
    return sample_value(&samples->sampler.constants, type, moods[sample % G_N_ELEMENTS(moods)],
                        &(Rng){hash});
}

// Memory has no types, so a load is an integer in some samples and a float in others.
static WaveType guess_type(unsigned width, unsigned sample) {
    bool is_float = sample / 8 % 2 && (width == 32 || width == 64);
    return is_float ? (WaveType){TYPE_FLOAT, width, width == 32 ? FORMAT_FLOAT : FORMAT_DOUBLE}
                    : (WaveType){TYPE_INTEGER, width, 0};
}

static Bits opaque_value(const Samples *samples, Term term, unsigned sample, uint64_t hash) {
    const TermNode *node = term_node(samples->graph, term);
    const Function *function = term_function(samples->graph, term);
    if (node->op == TERM_LOAD) {
        WavePlane plane = memory_access_of(samples->graph, term).plane;
        return wave_cell_width(plane) == 1
                   ? 0
                   : made_up(samples, guess_type(node->width, sample), sample, hash);
    }
    if (!function)
        return made_up(samples, guess_type(node->width, sample), sample,
                       hash_combine(hash, node->imm));
    if (function->is_rare)
        return 0;
    if (function->kind == FUNCTION_SIZE)
        return (Bits)1 << 40;
    if (function->kind == FUNCTION_BASE || function->kind == FUNCTION_READONLY)
        return 0;
    hash = hash_combine(hash + function->kind, function->key);
    return made_up(samples, function->type, sample, hash);
}

static uint32_t row_of(Samples *samples, Term term);

static void compute(Samples *samples, Term term, Bits *values) {
    const TermGraph *graph = samples->graph;
    const TermNode *node = term_node(graph, term);
    uint64_t hashes[MAX_LANES];
    for (unsigned sample = 0; sample < MAX_LANES; sample++)
        hashes[sample] = hash_word(sample + 1);
    bool is_pure = node->op < OP_COUNT;
    uint32_t rows[3] = {0}, widths[3] = {0};
    for (unsigned i = 0; i < node->count; i++) {
        Term operand = term_operand(graph, term, i);
        unsigned width = term_width(graph, operand);
        uint32_t row = width ? row_of(samples, operand) : 0;
        if (is_pure) {
            rows[i] = row;
            widths[i] = width;
        }
        for (unsigned sample = 0; !is_pure && width && sample < MAX_LANES; sample++)
            hashes[sample] = hash_combine(hashes[sample], read_row(samples, row, width, sample));
    }
    for (unsigned sample = 0; sample < MAX_LANES; sample++) {
        if (is_pure)
            values[sample] = wave_evaluate((PureOp){node->op, node->width, widths[0], node->imm},
                                           read_row(samples, rows[0], widths[0], sample),
                                           read_row(samples, rows[1], widths[1], sample),
                                           read_row(samples, rows[2], widths[2], sample));
        else if (node->op == TERM_CONSTANT || node->op == TERM_ANY)
            values[sample] = node->ones;
        else
            values[sample] = (opaque_value(samples, term, sample, hashes[sample]) & ~node->zeros &
                              bits_ones(node->width)) |
                             node->ones;
    }
}

static uint32_t store_row(Samples *samples, const Bits *values, unsigned width) {
    uint32_t row = samples->words.count;
    LaneMask flags = 0;
    for (unsigned sample = 0; width == 1 && sample < MAX_LANES; sample++)
        flags |= (LaneMask)values[sample] << sample;
    if (width == 1)
        VEC_PUSH(samples->words, flags);
    for (unsigned low = 0; width > 1 && low < width; low += 64)
        for (unsigned sample = 0; sample < MAX_LANES; sample++)
            VEC_PUSH(samples->words, (uint64_t)(values[sample] >> low));
    return row;
}

static uint32_t row_of(Samples *samples, Term term) {
    const TermGraph *graph = samples->graph;
    if (!samples->words.count)
        VEC_PUSH(samples->words, 0); // what absent operands read
    if (*index_entry(&samples->offsets, term))
        return samples->offsets.at[term];
    const Function *function = term_function(graph, term);
    uint32_t row;
    if (function && function->natural) {
        row = row_of(samples, function->natural);
    } else {
        g_autofree Bits *values = g_new(Bits, MAX_LANES);
        compute(samples, term, values);
        row = store_row(samples, values, term_width(graph, term));
    }
    return samples->offsets.at[term] = row;
}

Bits samples_value(Samples *samples, Term term, unsigned sample) {
    uint32_t row = row_of(samples, term);
    return read_row(samples, row, term_width(samples->graph, term), sample);
}

LaneMask samples_where(Samples *samples, Term condition) {
    uint32_t row = row_of(samples, condition);
    return samples->words.at[row];
}

LaneMask samples_agree(Samples *samples, Term a, Term b) {
    uint32_t first = row_of(samples, a), second = row_of(samples, b);
    const uint64_t *x = samples->words.at + first, *y = samples->words.at + second;
    unsigned width = term_width(samples->graph, a);
    if (width == 1)
        return ~(*x ^ *y);
    LaneMask differ = 0;
    for (unsigned word = 0; word < (width > 64 ? 2 : 1) * MAX_LANES; word++)
        differ |= (LaneMask)(x[word] != y[word]) << word % MAX_LANES;
    return ~differ;
}
