// Finds the hazards whose path may be impossible for a reason that the facts do not show.
#pragma once

#include "core/gcn/timing/paths.h"
#include "core/gcn/timing/violation.h"

// Puts in doubt each one whose path has two tests of the same variables, which may contradict each
// other. So too a missing wait behind a test of constants that `paths` has left open.
void related_tests_weigh(const Issues *issues, const Paths *paths, Violations *violations);
