// Values: operands, constants, arithmetic, and pointers with the objects that they point into.
#pragma once

#include "core/lower/analysis/analysis.h"
#include "core/lower/values/emit.h"

extern const Rule integer_rules[], float_rules[], vector_rules[], pointer_rules[];

// operands.c

// By opcode, or else by name. NULL if the table has none.
const Rule *find_rule(const Rule *table, unsigned opcode, const char *intrinsic);
Scalars apply_rule(Lowering *l, const IrValue *value);
// Passes each through NAMED.
void name_scalars(Lowering *l, Scalars scalars);
Scalars new_scalars(Lowering *l, uint32_t count);
Scalars one_scalar(Lowering *l, Scalar scalar);
Scalars poison_of(Lowering *l, const Shape *shape);
// A sample of an operand, under the attributes that a call gives it.
Scalars operand(Lowering *l, const Operation *op, unsigned index);
// The same, with its undef bytes if the attributes allow them.
Scalars moved_operand(Lowering *l, const Operation *op, unsigned index);
// The same, but undefined behaviour if it is poison or undef.
Scalars defined_operand(Lowering *l, const Operation *op, unsigned index, const char *reason);
uint64_t immediate(const Operation *op, unsigned index);
// Only what the attributes of its operands make undefined.
Scalars no_result(Lowering *l, const Operation *op);

// samples.c

void plan_samples(Lowering *l, IrValue *value);
// With its undef bytes, for what only moves it.
Scalars value_as_is(Lowering *l, LLVMValueRef handle);
// As one use sees it. `undef-derived` tells whether another use could see something else.
Scalars value_sample(Lowering *l, LLVMValueRef handle);
// Undefined behaviour if it is poison or undef.
Scalars value_defined(Lowering *l, LLVMValueRef handle, const char *reason);
Scalar sample_bytes(Lowering *l, Scalar scalar);

// constants.c, globals.c

Scalars lower_constant(Lowering *l, IrValue *value);
Scalar global_address(Lowering *l, LLVMValueRef global);

// constraints.c

Range range_of(Lowering *l, LLVMAttributeRef attribute, LLVMTypeRef type);
// The poison and undefined behaviour that attributes add to settled scalars. `handle` is the value.
void constrain(Lowering *l, LLVMValueRef handle, Scalars scalars, const Attributes *attributes);
// The same for a result, by its call's attributes and its metadata.
void constrain_result(Lowering *l, const IrValue *value, Scalars scalars);
// A sample of the value as a callee or the caller gets it.
Scalars value_passed(Lowering *l, LLVMValueRef handle, const Attributes *attributes);

// floats.c

enum { CLASS_NAN = 3, CLASS_INFINITE = 516, CLASS_ZERO = 96, CLASS_SUBNORMAL = 144 };
Reg is_in_classes(Lowering *l, Scalar a, unsigned classes);
Reg compare_floats(Lowering *l, LLVMRealPredicate predicate, Scalar a, Scalar b);
// What nnan, ninf and nsz make of a phi's, a select's or a call's result.
Scalar apply_value_flags(Lowering *l, unsigned flags, Scalar scalar);

// wide.c. Integers of 129 to 256 bits.

// What stands for the usual rule of an instruction that has one. NULL if nothing does.
const Rule *wide_rule(LLVMValueRef handle, const Rule *usual);
Scalars wide_constant(Lowering *l, const IrValue *value);
// It is poison as a whole if either part is.
void share_poison(Lowering *l, Scalars parts);

// integers.c

Reg compare_integers(Lowering *l, LLVMIntPredicate predicate, Reg a, Reg b);
Scalar absolute_value(Lowering *l, Scalar a, Reg least_is_poison);
Reg swap_bytes(Lowering *l, Reg value);
// `primitive` combines them; if it is ULT or SLT, the lesser is taken, or with `greater` the other.
Reg combine_integers(Lowering *l, WaveOp primitive, bool greater, Reg a, Reg b);

// vectors.c

Scalar select_scalar(Lowering *l, Reg condition, Scalar if_true, Scalar if_false);
// The same bits, cut into scalars of another shape.
Scalars regroup(Lowering *l, Scalars from, const Shape *shape);

// pointers.c

// getelementptr, for one element of each operand.
Scalar element_pointer(Lowering *l, const Operation *op, const Scalar *in);
Reg compare_pointers(Lowering *l, const Operation *op, const Scalar *in);
// Of a flat address.
Reg is_in_aperture(Lowering *l, Reg address, WaveSpace space);
Reg is_in_an_aperture(Lowering *l, Reg address); // of LDS or of private memory
