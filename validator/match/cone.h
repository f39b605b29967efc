// Asks Z3 about a lemma's cone: what only one side has, a little of what they share, and the facts
// that touch it. All else becomes a variable.
#pragma once

#include "validator/match/lemma.h"

// `excuses` are the disjuncts of the lemma's `unless`.
bool cone_proves(Lemmas *lemmas, Lemma lemma, const TermVec *excuses);
