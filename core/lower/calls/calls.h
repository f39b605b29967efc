// Both ends of a call: callees, the C library, hints, and the function's own arguments and result.
#pragma once

#include "core/lower/analysis/claims.h"
#include "core/lower/memory/memory.h"

extern const Rule hint_rules[], opaque_call_rule;

// libc.c. NULL if the call is not of a library function that has a model.
const Rule *library_rule(const Lowering *l, LLVMValueRef call);

// signature.c
void plan_arguments(Pair *pair);
void lower_arguments(Lowering *l);
Scalars lower_return(Lowering *l, const Operation *op);

// contract.c. What the function's own attributes promise must hold of its instructions.
void check_caller(Lowering *l, const WaveCall *call, const Claims *claims);
void check_captures(Lowering *l, const Value *value);

// annotations.c. What the table says of a call's attributes and marker, and of any metadata.
void promise_claims(Lowering *l, const WaveCall *call);
void check_modelled_call(Lowering *l, const Value *value);
void check_metadata(Lowering *l, const Value *value);
