// The proving steps of the ladder.
#pragma once

#include "validator/refute/refute.h"

// Sets the refuter's result: `proved`, `bounded`, `wrong` from a model that replayed, or `unknown`.
void prove_pair(Refuter *refuter);

// A ChoiceExcluder.
bool source_cannot_explain(Trial *trial, const Witness *witness, double deadline);
