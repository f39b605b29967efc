// Signatures, "KIND | PASS | CAUSE". The cause of a crash is its
// message or its stack; that of the other kinds is the traits of the reduced program.
#pragma once

#include "fuzz/finding.h"
#include "validator/reduce/reduce.h"

// Fills an empty finding, its signature included.
void finding_from_reduced(const Reduced *reduced, const Toolchain *toolchain, Finding *finding);

// Whether a finding with signature `other` is taken for the same bug: of the same kind, in the same
// pass ("*" for any), and with the same crash or with at least the same traits, of which some must
// be the very same.
bool signature_covers(const char *signature, const char *other);
// "global-isel" or "dag".
const char *selector_name(const char *llc_args);
// The part after the pass.
const char *signature_cause(const char *signature);
