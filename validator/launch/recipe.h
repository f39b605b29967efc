// A launch as the search varies it: a shape, scalars, and a style for each buffer. Buffers are far
// larger than any launch needs, and their contents are drawn only when they are loaded.
#pragma once

#include "core/launch/runner.h"
#include "core/support/rng.h"
#include "validator/refute/values.h"

// Each says what its integers are, and then its floats.
typedef enum {
    CONTENTS_SMALL,     // from 0 up to the range; small whole numbers, with which nothing rounds
    CONTENTS_POSITIVE,  // from 1 up to the range; eighths
    CONTENTS_ORDINARY,  // of either sign; any near 1, of either sign
    CONTENTS_FRACTIONS, // bytes; any between 0 and 1
    CONTENTS_ASCENDING, // as offsets and sorted keys are
    CONTENTS_WILD,      // any bits
    CONTENTS_PALETTE,   // a few boundary values, so that they meet each other
    CONTENTS_COUNT
} Contents;

enum { RECIPE_SCALARS = 128, RECIPE_BUFFERS = 16, PALETTE_SIZE = 3 };

typedef struct {
    uint8_t contents, range;
    uint8_t place; // 0, or which way it lies across a 4 GiB boundary or off its best alignment
} BufferRecipe;

typedef struct {
    bool is_literal; // otherwise `value` picks a boundary value of whatever type is loaded
    uint64_t value;
} PaletteEntry;

// Some pointer arguments may point into the buffer of an earlier one.
typedef struct {
    uint32_t members; // a bit for each of `Needs.sharers`; the first of them owns the buffer
    int32_t offset;   // of the others from its pointer
} Sharing;

enum { MOST_SHARERS = 32 };

// Further inputs and buffers share the entries of earlier ones.
typedef struct {
    LaunchShape shape;
    uint64_t scalars[RECIPE_SCALARS]; // by input
    BufferRecipe buffers[RECIPE_BUFFERS];
    PaletteEntry palette[PALETTE_SIZE];
    Sharing sharing;
} Recipe;

// What the source's code says about its launches.
typedef struct {
    const Prepared *source;
    const WaveInterface *interface;
    IndexVec integers, floats; // the scalar inputs
    IndexVec sharers;          // the global pointers without noalias
    unsigned pointers;
    bool reads_item[3], reads_group[3], reads_offset;
    Constants constants;
} Needs;

// False if it has an argument that no launch can give, such as a pointer to private memory.
bool needs_of(Needs *needs, const Prepared *source);
void needs_clear(Needs *needs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Needs, needs_clear)

// The recipe must outlive the launch, and stay as it is.
Launch *recipe_launch(const Needs *needs, const Recipe *recipe);

// vary.c

// One that owes nothing to earlier ones. The first few are the likeliest to work.
Recipe recipe_draw(const Needs *needs, unsigned number, Rng *rng);
// `seen`, if not NULL, is a comparison that no run has made go the other way.
void recipe_vary(const Needs *needs, Recipe *recipe, const Comparand *seen, Rng *rng);
// Makes two or more pointer arguments point into one buffer. There must be two that may.
void recipe_share(const Needs *needs, Recipe *recipe, Rng *rng);
// For one on which the source is undefined, most often by an index that is too large.
void recipe_calm(const Needs *needs, Recipe *recipe, Rng *rng);
