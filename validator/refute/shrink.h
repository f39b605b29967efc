// Makes a witness small: few lanes, no needless poison, small numbers.
#pragma once

#include "validator/refute/trial.h"

// These keep a difference of the same kind that is no more doubtful.
void shrink_lanes(Trial *trial, Witness *witness, const Difference *difference);
void shrink_facts(Trial *trial, Witness *witness, const Difference *difference, double deadline);
