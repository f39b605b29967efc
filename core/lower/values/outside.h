// What a program takes from outside, and gives to it: inputs, unknown functions and events.
#pragma once

#include "core/lower/values/values.h"

Scalar input_scalar(Lowering *l, uint32_t index);
// Adds the input if it is new.
Scalar read_input(Lowering *l, WaveInput wanted);

// The same for the value of an input that is no argument, wherever it is needed.
Reg read_state(Lowering *l, WaveInput wanted);

// A function of the operands that has no model.
Reg hidden_function(Lowering *l, const char *name, WaveType type, const Scalar *in, unsigned count);
// An event that both sides must share for a proof, and that gives no witness.
WaveCall hidden_event(Lowering *l, const char *name);
void pass_argument(Lowering *l, WaveCall *call, Scalar scalar);
// One that the original does not have. `role` says what a difference in it means.
void pass_hidden_argument(Lowering *l, WaveCall *call, Scalar scalar, const char *role);
WaveScalar add_result(Lowering *l, WaveCall *call, WaveType type);
Scalars add_results(Lowering *l, WaveCall *call, const Shape *shape);
void emit_call(Lowering *l, const WaveCall *call);
