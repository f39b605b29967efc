// What a wave program leaves out of its original, and which verdicts that rules out.
#pragma once

#include <stdint.h>

typedef enum {
    CAVEAT_PROMISE,     // it may be undefined in a way that is not modelled
    CAVEAT_ABI,         // it is called, or calls, in another way than its source
    CAVEAT_MODULE,      // the rest of the module matters
    CAVEAT_MEMORY,      // of objects, addresses and their pairing across the sides
    CAVEAT_CONCURRENCY, // other threads matter
    CAVEAT_CONVERGENCE, // which lanes meet is open
    CAVEAT_LAUNCH,      // of the grid and the wave
    CAVEAT_HARDWARE,    // the processor's behaviour is unsettled
} CaveatKind;

typedef enum {
    NO_PROOF = 1 << 0,
    NO_WITNESS = 1 << 1,
    NO_WAVE_WITNESS = 1 << 2,      // none with more than one lane
    NO_LONE_WAVE_WITNESS = 1 << 3, // none but a whole launch
    NO_VERDICT = NO_PROOF | NO_WITNESS,
} RulesOut;

typedef struct {
    CaveatKind kind;
    RulesOut rules_out;
    const char *what; // a clause: "the wave size changed"
    uint32_t origin;  // its place, as an index into the program's origins; 0 for the whole
} WaveCaveat;
