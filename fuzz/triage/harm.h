// How much a finding matters to someone who runs real programs.
#pragma once

#include "fuzz/finding/finding.h"

// The worst first.
typedef enum {
    HARM_WRONG_VALUE, // or a fault or a hang of the code, on plain inputs
    HARM_HAZARD,
    HARM_NO_OUTPUT, // the compiler crashes, hangs or makes invalid IR
    HARM_UNDEFINED, // on plain inputs, the output gains poison or undefined behaviour
    HARM_NEEDS_POISON,
    HARM_COUNT
} Harm;

Harm finding_harm(const Finding *finding);
const char *harm_name(Harm harm);
