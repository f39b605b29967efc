// Intrinsics that tell the optimizer something, and operand bundles.
#include "core/lower/calls/calls.h"

#include <string.h>

static Scalars first_operand(Lowering *l, const Operation *op) {
    return operand(l, op, 0);
}

// LangRef, "llvm.arithmetic.fence": no rewrite under fast-math flags may cross it. No run shows
// that.
static Scalars arithmetic_fence(Lowering *l, const Operation *op) {
    Scalars result = operand(l, op, 0);
    VEC_EACH (it, result)
        promise_about(l,
                      (Promise){"llvm.arithmetic.fence", .traits = ROW_TIMELESS, .must_stay = true},
                      it, 1);
    return result;
}

// LangRef does not forbid undef here, so it is only as undefined as its worst value.
static Scalar bundle_operand(Lowering *l, LLVMOperandBundleRef bundle, unsigned index) {
    Scalar scalar = value_sample(l, LLVMGetOperandBundleArgAtIndex(bundle, index)).at[0];
    undefined_if(l, scalar.poison, "an assumption about poison");
    return scalar;
}

// An alignment that is no power of two holds only of null.
static Reg breaks_alignment(Lowering *l, LLVMOperandBundleRef bundle) {
    Reg address = bundle_operand(l, bundle, 0).value;
    unsigned width = width_of(l, address);
    Reg alignment = resize(l, bundle_operand(l, bundle, 1).value, width);
    if (LLVMGetNumOperandBundleArgs(bundle) > 2)
        address =
            binary(l, OP_SUB, address, resize_signed(l, bundle_operand(l, bundle, 2).value, width));
    Reg mask = pick(l, equals(l, unary(l, OP_POPCOUNT, alignment), 1),
                    binary_with(l, OP_SUB, alignment, 1), constant(l, width, ~(Bits)0));
    return is_nonzero(l, both(l, address, mask));
}

static Reg breaks_bundle(Lowering *l, LLVMOperandBundleRef bundle) {
    unsigned count = LLVMGetNumOperandBundleArgs(bundle);
    LLVMValueRef first = count ? LLVMGetOperandBundleArgAtIndex(bundle, 0) : NULL;
    bool is_pointer = first && LLVMGetTypeKind(LLVMTypeOf(first)) == LLVMPointerTypeKind &&
                      value_of(l, first)->shape->has_pointer;
    if (bundle_has_tag(bundle, "noundef") && first) {
        value_defined(l, first, "an assumption about poison or undef");
    } else if (bundle_has_tag(bundle, "nonnull") && is_pointer) {
        return equals(l, bundle_operand(l, bundle, 0).value, 0);
    } else if (bundle_has_tag(bundle, "align") && is_pointer && count > 1) {
        return breaks_alignment(l, bundle);
    } else if (bundle_has_tag(bundle, "dereferenceable") && is_pointer && count > 1) {
        Reg bytes = resize(l, bundle_operand(l, bundle, 1).value, 64);
        return both(l, is_nonzero(l, bytes),
                    is_not_dereferenceable(l, first, bundle_operand(l, bundle, 0), bytes));
    } else if (bundle_has_tag(bundle, "separate_storage") && is_pointer && count > 1) {
        Scalar pointers[] = {bundle_operand(l, bundle, 0), bundle_operand(l, bundle, 1)};
        // A noalias argument has an object to itself only in the model.
        if (l->pair->own_objects)
            promise_about(l, (Promise){"separate_storage", .traits = ROW_TIMELESS}, pointers, 2);
        return both(l, is_nonzero(l, pointers[0].object),
                    binary(l, OP_EQ, pointers[0].object, pointers[1].object));
    } else if (!bundle_has_tag(bundle, "ignore") && !bundle_has_tag(bundle, "cold")) {
        doubt(l, "an assumption that is not modelled");
    }
    return l->no;
}

static Scalars assume(Lowering *l, const Operation *op) {
    Scalar holds = defined_operand(l, op, 0, "an assumption that is poison or undef").at[0];
    undefined_if(l, invert(l, holds.value), "a false assumption");
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(op->handle); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(op->handle, i);
        undefined_if(l, breaks_bundle(l, bundle), "a false assumption");
        LLVMDisposeOperandBundle(bundle);
    }
    return (Scalars){0};
}

const Rule hint_rules[] = {
    {.intrinsic = "assume", .whole = assume},
    {.intrinsic = "expect", .whole = first_operand, .properties = RULE_REPEATABLE},
    {.intrinsic = "expect.with.probability", .whole = first_operand, .properties = RULE_REPEATABLE},
    {.intrinsic = "arithmetic.fence", .whole = arithmetic_fence},
    {.intrinsic = "donothing", .whole = no_result},
    {.intrinsic = "prefetch", .whole = no_result},
    {.intrinsic = "fake.use", .whole = no_result},
    {.intrinsic = "var.annotation", .whole = no_result},
    {.intrinsic = "pseudoprobe", .whole = no_result},
    {.intrinsic = "dbg.assign", .whole = no_result},
    {.intrinsic = "dbg.declare", .whole = no_result},
    {.intrinsic = "dbg.label", .whole = no_result},
    {.intrinsic = "dbg.value", .whole = no_result},
    {.intrinsic = "experimental.noalias.scope.decl", .whole = no_result},
    // convergence.c checks that tokens ask for what the executor does anyway.
    {.intrinsic = "experimental.convergence.anchor", .whole = no_result},
    {.intrinsic = "experimental.convergence.entry", .whole = no_result},
    {.intrinsic = "experimental.convergence.loop", .whole = no_result},
    {0},
};
