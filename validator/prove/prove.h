// The proving steps of the ladder.
#pragma once

#include "validator/refute/refute.h"

// Adds to the refuter's evidence: a proof, a model that replayed, or why there is neither.
void prove_pair(Refuter *refuter);

// A ChoiceExcluder.
bool source_cannot_explain(Trial *trial, const Witness *witness, double deadline);
