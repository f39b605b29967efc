// Searches for launches that reach a kernel's work, and for one on which its two programs differ.
#pragma once

#include "validator/coverage.h"
#include "validator/launch/recipe.h"
#include "validator/launch/trial.h"

// Why a run of the source was no use, for the user to know.
typedef struct {
    char *text;
    uint32_t origins[2];
    unsigned crowd; // the work-items of its group
} SourceFault;

typedef struct {
    LaunchTrial *trial;
    Needs needs;
    Rng rng;
    double deadline;
    uint64_t budget; // in steps, so that the result does not depend on the machine

    Coverage coverage[2];
    unsigned runs;                 // that were compared
    unsigned failed_confirmations; // differences that rested on an approximate instruction
    VEC(SourceFault) faults;
    bool shares_buffers;      // between arguments, so that a fault of the source is no news
    unsigned overlooked_runs; // that agreed, but went past undefined behaviour of the source
    const WaveInst *overlooked;
    SourceFault furthest; // the end of the run that got furthest without being defined

    VEC(struct Entry) corpus;
    uint16_t *crowds;       // the largest of a run without fault, for each stretch of the source
    unsigned largest_group; // of such a run that reached all that was known then
    bool *passed;           // for each stretch: by a run without fault, compared or not
    uint8_t *features;
} Search;

// False if the source cannot be launched. The search must be cleared either way.
bool search_begin(Search *search, LaunchTrial *trial, uint64_t seed);
void search_clear(Search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

// Runs the launch, and takes note of its coverage. Returns whether it shows a sure difference.
bool search_try(Search *search, Launch *launch);
// Returns whether it found a recipe that does.
bool search_run(Search *search, Recipe *found);
// A race or a divergent barrier of the source that better launches did not avoid; or else what
// ends the source where no run gets past; or NULL.
const char *search_source_fault(const Search *search);

// shrink.c: the fewest work-items and the plainest values that show a difference of that kind.
void shrink_recipe(Search *search, Recipe *recipe, DifferenceKind kind);
