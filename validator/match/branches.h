// Pairs the source's branches with the target's. While that goes well, both sides have the same
// path conditions, and so the same terms for all that merges.
#pragma once

#include "validator/match/match.h"

typedef enum {
    PAIR_LIKELY,   // with a branch that samples do not tell from it
    PAIR_ANY,      // with any, or with a constant if the target has none
    PAIR_UNPROVED, // the same with no proof, which makes the encoding good only for guessing
} Pairing;

void match_note_branch(Matcher *matcher, Branch branch);
// A condition that equals this branch's under its guard.
Term match_branch(Matcher *matcher, Branch branch, Pairing pairing);
// The target's next branch on exactly those paths that none of the source goes with, or NULL.
Branch *match_next_branch(Matcher *matcher, Bdd guard);
