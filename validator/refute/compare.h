// Whether one lane of the target's run refines the same lane of the source's.
#pragma once

#include "core/wave/execute.h"
#include "validator/verdict.h"

typedef enum {
    DOUBT_NONE,
    DOUBT_SOURCE_CHOICE, // another of the source's choices might explain it
    DOUBT_UNMODELLED,    // it rests on something whose meaning is not known
} Doubt;

typedef enum { SITE_END, SITE_RESULT, SITE_ARGUMENT, SITE_MEMORY, SITE_EVENT } DifferenceSite;

typedef struct {
    DifferenceKind kind;
    Doubt doubt;
    DifferenceSite site;
    unsigned lane;
    uint32_t event; // from 1; 0 at the return
    uint32_t index; // of the result or argument
    Place place;    // of the byte
    Concrete source, target;
    bool target_undef; // the byte is undef there
    bool is_added;     // only the target stores the byte, though it leaves the value as it is
    bool is_omitted;   // only the source stores it
    const char *why;   // what a doubt rests on, if that is known
} Difference;

typedef struct {
    const WaveProgram *program;
    Executor *executor;
    const RunOutcome *outcome;
    bool is_wave; // its lanes are one test
} Run;

// The least doubtful difference, of a lane that is defined in the source.
Difference compare_lane(const Run *source, const Run *target, unsigned lane);
// For a lane of machine code that was not launched: it may leave no trace.
Difference compare_idle_lane(const Run *source, const Run *target, unsigned lane);

// The scalar at that place, as the run had it when the difference in memory showed.
Concrete compared_element(const Run *run, const Difference *difference, Place place, WaveType type);

// Whether some lane stored to that byte, and all that did stored that value.
bool lanes_stored(const Run *run, Place place, Bits value);
// Whether one lane wrote a byte that another read, or wrote differently.
bool lanes_race(const Run *run);
