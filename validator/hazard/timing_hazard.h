// Turns the broken timing rules of machine code into a verdict, with its text and its JSON.
#pragma once

#include "core/gcn/read/assembly.h"
#include "validator/check.h"

// Checks the function of that name; its memory order too, if `source` is not NULL. The verdict is
// `hazard`, `proved`, `unknown` or `unsupported`.
void hazard_check_timing(const Assembly *assembly, const char *name, LLVMValueRef source,
                         const CheckOptions *options, CheckResult *result);

// Every hazard and doubt, as in a result's `hazards`. NULL if the rules do not cover the code.
json_t *hazard_list_timing(const Assembly *assembly, const char *name, LLVMValueRef source,
                           const CheckOptions *options);

// Lets a comparison's result pass only if the timing did.
void hazard_qualify(CheckResult *result, const CheckResult *timing);

// The rule of the first hazard in a result's `hazards`, or NULL if that is no timing hazard.
const char *hazard_rule(const json_t *hazards);
