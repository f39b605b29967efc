// Simplifies a term by what a path condition decides. An operation that a pass hoisted out of a
// branch sees a select where the original saw one arm; narrowed, the two are one term again.
#pragma once

#include "validator/term/bdd.h"

// A term that equals this one wherever the guard holds.
Term term_narrowed(BddTable *bdds, Term term, Bdd guard);
