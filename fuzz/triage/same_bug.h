// Whether two miscompiles with different signatures are still one bug.
#pragma once

#include "fuzz/triage/triage.h"

// The pass at fault or llc's instruction selector; "" if it is not known.
const char *finding_step(const Finding *finding);

// May run the subject's compiler on both.
bool share_a_bug(const Subject *subject, const Finding *one, const Finding *other);
