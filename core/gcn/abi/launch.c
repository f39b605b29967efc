// Works out what llc does not always print: the wave size, and where the arguments are.
#include "core/gcn/abi/launch.h"

#include "core/gcn/abi/convention.h"
#include "core/gcn/isa/effects.h"
#include "core/gcn/isa/target.h"

enum { MAX_GUESSES = 256 };

static uint64_t bits_in_file(const RegisterRanges *ranges, Location file) {
    uint64_t bits = 0;
    for (const RegisterRange *range = ranges->at; range < ranges->at + ranges->count; range++)
        if (range->first - file < 64)
            bits |= (uint64_t)(bits_ones(range->count) << (range->first - file));
    return bits;
}

// Of the first 64 registers of a file, those that the text reads before it writes them. That
// ignores branches, so it only serves to order guesses.
static uint64_t read_first(const GcnFunction *function, Location file) {
    uint64_t read = 0, written = 0;
    VEC_EACH (instruction, function->code->instructions) {
        Effects effects = instruction_effects(instruction, function->code->features, 32);
        // Writing half a register does not show that the other half holds an argument.
        uint64_t defs = bits_in_file(&effects.defs, file), uses = bits_in_file(&effects.uses, file);
        bool is_source_too = false;
        for (unsigned i = instruction->output_count; i < instruction->operand_count; i++)
            is_source_too |= instruction->operands[i].location == instruction->operands[0].location;
        read |= uses & ~written & (is_source_too ? UINT64_MAX : ~defs);
        written |= defs;
    }
    return read;
}

typedef struct {
    uint32_t used;
    unsigned dwords[PS_INPUT_COUNT];
} PsInputs;

static PsInputs ps_inputs_of(const Signature *signature) {
    PsInputs inputs = {0};
    int input = -1;
    const Part *previous = NULL;
    VEC_EACH (part, signature->arguments) {
        if (part->in_sgpr)
            continue;
        input += !previous || previous->value != part->value;
        previous = part;
        if (input >= PS_INPUT_COUNT)
            break;
        inputs.used |= (uint32_t)part->is_used << input;
        inputs.dwords[input] += part->in_high_half ? 0 : (part->type.width + 31) / 32;
    }
    return inputs;
}

typedef struct {
    PsInputs inputs;
    unsigned dwords_read;
} Ranking;

// Guesses that fill just the VGPRs which the code reads come first, then those that fill more.
static unsigned rank(const Ranking *ranking, uint32_t guess) {
    unsigned dwords = 0;
    EACH_LANE (input, guess & bits_ones(PS_INPUT_COUNT))
        dwords += ranking->inputs.dwords[input];
    return dwords - ranking->dwords_read;
}

static int by_rank(const void *a, const void *b, void *ranking) {
    unsigned left = rank(ranking, *(const uint32_t *)a),
             right = rank(ranking, *(const uint32_t *)b);
    return (left > right) - (left < right);
}

// PAL metadata has one SPI_PS_INPUT_ADDR for the whole file. With several functions, any argument
// that the IR uses may have died inside llc without a trace.
static IndexVec possible_ps_inputs(const GcnFunction *function) {
    IndexVec guesses = {0};
    const MachineFunction *code = function->code;
    int64_t declared =
        said_or(gcn_settings(function)->ps_inputs, code->is_alone ? code->file_ps_inputs : UNSAID);
    if (function->signature.convention != CONVENTION_PIXEL || declared >= 0) {
        VEC_PUSH(guesses, declared);
        return guesses;
    }
    uint32_t forced = function->signature.forced_ps_inputs;
    Ranking ranking = {ps_inputs_of(&function->signature),
                       bits_length(read_first(function, LOCATION_VGPR))};
    uint32_t open = ranking.inputs.used & ~forced & code->file_ps_inputs;
    uint32_t subset = open;
    do {
        VEC_PUSH(guesses, subset | forced);
        subset = (subset - 1) & open;
    } while (subset != open);
    qsort_r(guesses.at, guesses.count, sizeof *guesses.at, by_rank, &ranking);
    guesses.count = MIN(guesses.count, MAX_GUESSES);
    return guesses;
}

// The `.set` lines of llc 20 and later settle it.
static IndexVec possible_inreg_rules(const GcnFunction *function) {
    enum { FIRST_SGPRS = 0xffff, LATER_SGPRS = 0x3fff0000 };
    IndexVec rules = {0};
    bool has_inreg = false;
    VEC_EACH (part, function->signature.arguments)
        has_inreg |= part->in_sgpr;
    bool is_open = has_inreg && function->signature.convention == CONVENTION_FUNCTION &&
                   !function->signature.is_graphics;
    if (!is_open || gcn_settings(function)->is_from_new_llc > 0) {
        VEC_PUSH(rules, INREG_AFTER_IMPLICIT);
        if (is_open && !convention_scratch_access(function))
            VEC_PUSH(rules, INREG_FROM_S0);
        return rules;
    }
    uint64_t read =
        read_first(function, LOCATION_SGPR) &
        (function->code->features & ARCHITECTED_SCRATCH ? ~0 : ~SCRATCH_DESCRIPTOR_SGPRS);
    InregRule likeliest = read & LATER_SGPRS   ? INREG_AFTER_IMPLICIT
                          : read & FIRST_SGPRS ? INREG_IN_FIRST_SGPRS
                                               : INREG_IGNORED;
    for (unsigned i = 0; i <= INREG_IGNORED; i++)
        VEC_PUSH(rules, (likeliest + i) % (INREG_IGNORED + 1));
    VEC_PUSH(rules, INREG_IN_QUEUE_POINTER);
    return rules;
}

// A dispatch and a queue pointer may come before that of the arguments. Unknown systems, and PAL
// in the oldest llc, put the grid's sizes before the first argument.
static GcnLaunchVec possible_kernarg_places(const GcnFunction *function) {
    enum { POINTERS = 3, GRID_BYTES = 36 };
    GcnLaunchVec places = {0};
    if (function->signature.convention != CONVENTION_KERNEL || function->code->descriptor.kind) {
        VEC_PUSH(places, (GcnLaunch){0});
        return places;
    }
    uint64_t read = read_first(function, LOCATION_SGPR);
    unsigned likeliest = 0;
    while (likeliest + 1 < POINTERS && (read >> 2 * likeliest & 3) != 3)
        likeliest++;
    bool has_grid = function->code->target.system == SYSTEM_NONE;
    for (unsigned other_header = 0; other_header < 2; other_header++)
        for (unsigned i = 0; i < POINTERS; i++)
            VEC_PUSH(places,
                     (GcnLaunch){.kernarg_sgpr = 2 * ((likeliest + i) % POINTERS),
                                 .kernarg_header = has_grid != other_header ? GRID_BYTES : 0});
    return places;
}

GcnLaunchVec gcn_launches(const GcnFunction *function) {
    GcnLaunchVec launches = {0}, places = possible_kernarg_places(function);
    unsigned known = function->code->wave_size;
    IndexVec guesses = possible_ps_inputs(function), rules = possible_inreg_rules(function);
    VEC_EACH (place, places)
        VEC_EACH (inputs, guesses)
            VEC_EACH (rule, rules)
                for (unsigned size = 32; size <= 64; size *= 2)
                    if (!known || size == known)
                        VEC_PUSH(launches, (GcnLaunch){size, *inputs, *rule, place->kernarg_sgpr,
                                                       place->kernarg_header, USUAL_STACK_POINTER});
    VEC_FREE(places);
    VEC_FREE(guesses);
    VEC_FREE(rules);
    return launches;
}
