// Both ends of a call: callees, the C library, hints, and the function's own arguments and result.
#pragma once

#include "core/lower/analysis/claims.h"
#include "core/lower/memory/memory.h"

extern const Rule hint_rules[], unwinding_rules[], opaque_call_rule;

// libc.c. NULL if the call is not of a library function that has a model.
const Rule *library_rule(const Lowering *l, LLVMValueRef call);

// unwinding.c. How a caught call ended: results to add before it is emitted, and to note after.
typedef struct {
    WaveScalar ending, exception;
    bool is_certain; // it cannot return
} Unwinding;

Unwinding add_unwinding_results(Lowering *l, WaveCall *call);
void note_unwinding(Lowering *l, const WaveCall *call, const Unwinding *it);
// NULL unless it is one of the calls that stand for an invoke or a landingpad.
const Rule *unwinding_rule(LLVMValueRef call);

// signature.c
void plan_arguments(Pair *pair);
void lower_arguments(Lowering *l);
Scalars lower_return(Lowering *l, const Operation *op);

// contract.c. What the function's own attributes promise must hold of its instructions.
void check_caller(Lowering *l, const WaveCall *call, const Claims *claims);
void check_captures(Lowering *l, const IrValue *value);

// annotations.c. What the table says of a call's attributes and marker, and of any metadata.
void promise_claims(Lowering *l, const WaveCall *call);
void check_modelled_call(Lowering *l, const IrValue *value);
void check_metadata(Lowering *l, const IrValue *value);
