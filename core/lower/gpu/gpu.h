// amdgcn: the launch, intrinsics in one lane and across lanes, barriers, and exec masks.
#pragma once

#include "core/llvm/kernarg.h"
#include "core/lower/calls/calls.h"

extern const Rule launch_rules[], amdgcn_rules[], lane_rules[], barrier_rules[], steering_rules[];

// lanes.c

// Whether the rule only takes its operands from other lanes, as opposed to asking which are active.
bool follows_lanes(const Rule *rule);
// What that lane holds, or else `inactive`.
Scalars read_if_active(Lowering *l, Scalars from, Reg lane, Scalars inactive);

// whole_wave.c

extern const Rule whole_wave_rules[];
// Gives the cross-lane instructions that run in that mode a rule for it.
void find_whole_wave(Lowering *l);
// What a lane holds there, active or not.
Scalars whole_wave_value(Lowering *l, LLVMValueRef handle, unsigned lane);
Scalars whole_wave_value_at(Lowering *l, LLVMValueRef handle, Reg lane);

// launch.c

// Gives the interface the source's group, and leaves out the lanes that a small one lacks.
void describe_group(Lowering *l);

// launch_data.c

// The bytes behind the launch's pointers are not tied to the arguments, and only in part to the
// group's size.
void compare_launch_data(Pair *pair);
// In the prologue, leaves out the inputs in which the bytes at the current instruction's pointer
// contradict the source's attributes.
void state_launch_data(Lowering *l, Scalar pointer, uint64_t size);

// needs.c

// Whether the function plainly keeps "amdgpu-no-*" or "amdgpu-agpr-alloc".
bool amdgpu_attribute_holds(Lowering *l, const char *key);

// steering.c

// The lanes that a branch sets aside must come back where they would without the annotations.
void check_steering(Lowering *l);

// modelled.c. NULL if the model does not know the intrinsic.
const Rule *modelled_rule(const Lowering *l, LLVMValueRef call);
extern const Rule inline_assembly_rule;
// Its operand, of which no part may be poison for the model to go on.
Scalars settled_operand(Lowering *l, const Operation *op, unsigned index);

// bodiless.c
extern const Rule bodiless_call_rule;

// buffers.c

// NULL unless it is an intrinsic that makes or uses a buffer resource.
const Rule *buffer_rule(const char *name);
Site buffer_site(Lowering *l, const BufferAccess *access, bool is_scalar, AccessKind kind);

// fat_pointers.c. NULL unless the instruction looks into one.
const Rule *fat_pointer_rule(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode);
