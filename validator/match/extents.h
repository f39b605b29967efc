// Shows that an offset lies within an object because accesses on both sides of it do. Passes ask
// this whenever they regroup addresses or merge accesses, and it takes Z3 long.
#pragma once

#include "validator/match/lemma.h"

// Whether the facts rule out that test of an object's size under the guard.
bool extents_rule_out(Lemmas *lemmas, Term test, Bdd guard);
