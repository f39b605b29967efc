// Between findings and trials: what a trial showed as a finding, and a finding tried again.
#pragma once

#include "fuzz/finding/finding.h"
#include "validator/reduce/failure.h"

// "global-isel" or "dag", for a finding with `llc_args`.
const char *finding_selector(const Finding *finding);
// The processor to run it with, or NULL.
const char *finding_cpu(const Finding *finding);

// Fills an empty finding, but for its signature, evidence and pass at fault.
void finding_from_trial(const char *text, const Subject *subject, const TrialResult *trial,
                        Finding *finding);
// What it says happened, as an empty trial's result.
void finding_to_trial(const Finding *finding, TrialResult *trial);

// A quick check with its witness first. Borrows from both; only the toolchain's programs and
// timeout are used.
Subject finding_subject(const Finding *finding, const Toolchain *toolchain);
// Whether these compilers fail on it in a way of the same kind. `trial` may be NULL.
bool finding_fails_under(const Finding *finding, const Toolchain *toolchain, TrialResult *trial);
