// Decides a condition case by case. Machine code merges values under lane masks where its source
// has branches; with the tests behind the masks decided, both sides often normalise to one term.
#pragma once

#include "validator/encode/encode.h"

// Whether `condition` can hold together with `given`, without quantifiers. After ANSWER_YES the
// solver has a model. Gives ANSWER_UNKNOWN if there are no cases to tell apart, at the first that
// is too hard, or at the deadline.
Answer cases_check(Encoder *encoder, Solver *solver, Term condition, Term given, bool is_exact,
                   double deadline);
