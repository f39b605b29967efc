// Works through a list of goals, cheapest means first.
#pragma once

#include "validator/prove/goals.h"
#include "validator/refute/refute.h"

typedef enum { OUTCOME_HOLDS, OUTCOME_REFUTED, OUTCOME_FAILS, OUTCOME_TOO_HARD } Outcome;

typedef struct {
    Encoder *encoder;
    Solver *solver; // NULL if no step may use Z3
    Refuter *refuter;
    unsigned steps;
    double deadline;
    Goal failed; // one that did not hold; its `what` is NULL if there is none
} Settler;

// OUTCOME_FAILS means a model that did not replay.
Outcome settle_goals(Settler *settler, Goals *goals);
// The same, assuming only what the source does before an arbitrary trip of that loop. The lemmas
// forget the rest for good.
Outcome settle_goals_before(Settler *settler, Goals *goals, const EncodedLoop *loop);

// Whether a defined run of the source can satisfy the condition. With `replays_model`, a model is
// tried as a counterexample, and the refuter's result says whether it was one.
Answer settle_is_possible(Settler *settler, Term condition, bool replays_model);

// Whether it is certain that the source has no defined run within the bounds.
bool settle_is_vacuous(Settler *settler);
