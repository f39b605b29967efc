// Works out the wave size, and which arguments a pixel shader gets. llc does not always print them.
#include "core/gcn/function.h"

#include "core/gcn/table.h"

enum { PS_INPUT_COUNT = 16, MAX_GUESSES = 256 };

// The size that the instruction's lane masks show, or 0.
static unsigned size_shown_by(const Instruction *instruction) {
    const Row *row = instruction->row;
    const Operand *operands = instruction->operands, *mask = NULL;
    unsigned count = instruction->operand_count;
    if (row->flags & COMPARES && count == 3)
        mask = &operands[0];
    else if (row->form == form_vector && row->flags & CARRY_OUT && count > 1)
        mask = &operands[1];
    else if (row->form == form_vector && row->types[3] == FLAG && count == 4)
        mask = &operands[3];
    else if (row->flags & WRITES_EXEC && !(row->flags & COMPARES) && count)
        mask = &operands[0];
    if (mask && mask->kind == OPERAND_REGISTER)
        return mask->count == 2 ? 64 : 32;
    // Reading all of exec shows nothing: llc does so for a 64-bit ballot in wave32.
    if (count && operands[0].location == LOCATION_EXEC && operands[0].count == 2 &&
        row->types[0] != FLAG)
        return 64;
    return instruction->issues_with_next ? 32 : 0;
}

static unsigned known_wave_size(const GcnFunction *function, unsigned given) {
    if (function->features & GFX9)
        return 64;
    int64_t is_32 = listing_declared(function->listing, ".amdhsa_wavefront_size32", -1);
    if (is_32 >= 0)
        return is_32 ? 32 : 64;
    VEC_EACH (instruction, function->instructions) {
        unsigned size = size_shown_by(instruction);
        if (size)
            return size;
    }
    return function->signature.wave_size ? function->signature.wave_size : given;
}

static uint32_t ps_inputs_used(const Signature *signature) {
    uint32_t used = 0;
    int input = -1;
    const Part *previous = NULL;
    VEC_EACH (part, signature->arguments) {
        if (part->in_sgpr)
            continue;
        input += !previous || previous->value != part->value;
        previous = part;
        if (part->is_used && input < PS_INPUT_COUNT)
            used |= 1u << input;
    }
    return used;
}

static int by_falling_popcount(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int difference = __builtin_popcount(right) - __builtin_popcount(left);
    return difference ? difference : (left > right) - (left < right);
}

// PAL metadata has one SPI_PS_INPUT_ADDR for the whole file. With several functions, any argument
// that the IR uses may have died inside llc without a trace.
static IndexVec possible_ps_inputs(const GcnFunction *function) {
    IndexVec guesses = {0};
    const Assembly *assembly = function->assembly;
    int64_t declared = listing_declared(function->listing, "SPI_PS_INPUT_ADDR",
                                        assembly->listings->len == 1 ? assembly->ps_inputs : -1);
    if (function->signature.convention != CONVENTION_PIXEL || declared >= 0) {
        VEC_PUSH(guesses, declared);
        return guesses;
    }
    uint32_t forced = function->signature.forced_ps_inputs;
    uint32_t open = ps_inputs_used(&function->signature) & ~forced & assembly->ps_inputs;
    uint32_t subset = open;
    do {
        VEC_PUSH(guesses, subset | forced);
        subset = (subset - 1) & open;
    } while (subset != open);
    qsort(guesses.at, guesses.count, sizeof *guesses.at, by_falling_popcount);
    guesses.count = MIN(guesses.count, MAX_GUESSES);
    return guesses;
}

GcnLaunchVec gcn_launches(const GcnFunction *function, unsigned wave_size) {
    GcnLaunchVec launches = {0};
    unsigned known = known_wave_size(function, wave_size);
    IndexVec guesses = possible_ps_inputs(function);
    VEC_EACH (inputs, guesses)
        for (unsigned size = 32; size <= 64; size *= 2)
            if (!known || size == known)
                VEC_PUSH(launches, (GcnLaunch){size, *inputs});
    VEC_FREE(guesses);
    return launches;
}
