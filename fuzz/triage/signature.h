// Signatures, "KIND | PASS | CAUSE": what a finding looks like, for people. The cause of a crash is
// its message or its stack; that of the other kinds is the traits of the reduced program.
#pragma once

#include "fuzz/finding/finding.h"
#include "validator/verdict.h"

// How a wrong output shows.
typedef struct {
    DifferenceKind difference;
    bool branches_on_poison;
} Symptom;

// The caller frees these.
char *signature_new(FindingKind kind, const char *pass, const char *cause);
char *signature_of(const Finding *finding, const Symptom *symptom);

// Whether they are the same, but for a pass of "*" in the pattern.
bool signature_matches(const char *pattern, const char *signature);
// The part after the pass.
const char *signature_cause(const char *signature);
