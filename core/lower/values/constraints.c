// What attributes and metadata say about a value: where it is poison, and where that is undefined.
#include "core/lower/values/objects.h"
#include "core/lower/values/promises.h"

Range range_of(Lowering *l, LLVMAttributeRef attribute, LLVMTypeRef type) {
    Range *range = pointer_map_get(&l->pair->ranges, attribute);
    if (!range) {
        range = ARENA_NEW(&l->pair->arena, Range, 1);
        *range = range_attribute_value(attribute, scalar_type(type));
        pointer_map_set(&l->pair->ranges, attribute, range);
    }
    return *range;
}

static Reg is_in_range(Lowering *l, Reg value, Range range) {
    return binary_with(l, OP_ULT, binary_with(l, OP_SUB, value, range.low), range.high - range.low);
}

static bool restricts_values(const Attributes *attributes) {
    return attributes->flags & ATTR_NONNULL || attributes->alignment > 1 ||
           attributes->range_count || attributes->excluded_classes;
}

static Reg breaks_attributes(Lowering *l, LLVMValueRef handle, Scalar scalar,
                             const Attributes *attributes) {
    Reg broken = l->no;
    if (attributes->flags & ATTR_NONNULL && !l->layout->is_amdgcn && address_space_of(handle))
        promise_at(l, (Promise){.what = "nonnull, where an object may lie at null"},
                   resize(l, scalar.value, 64));
    if (attributes->flags & ATTR_NONNULL)
        broken = equals(l, scalar.value, 0);
    broken = either(l, broken, is_misaligned(l, handle, scalar.value, attributes->alignment));
    for (unsigned i = 0; i < attributes->range_count; i++) {
        Range range = range_of(l, attributes->ranges[i], LLVMTypeOf(handle));
        broken = either(l, broken, invert(l, is_in_range(l, scalar.value, range)));
    }
    if (attributes->excluded_classes)
        broken = either(l, broken, is_in_classes(l, scalar, attributes->excluded_classes));
    return broken;
}

// clang says noundef of rocPRIM's DPP moves, which are poison in the lanes that have no source. So
// every kernel that uses them is undefined, though no pass can tell, and its user wants to know
// more.
static bool is_overlooked(const Lowering *l) {
    return l->pair->options.for_launch && l->current &&
           calls_intrinsic(l->current, "llvm.amdgcn.update.dpp") &&
           LLVMIsPoison(LLVMGetOperand(l->current->handle, 0));
}

static void require_defined(Lowering *l, Scalar *scalar) {
    if (is_overlooked(l)) {
        wave_stop_if(&l->builder, OP_OVERLOOK_IF, scalar->poison,
                     "poison where noundef forbids it");
        scalar->value = choice(l, CHOICE_FREEZE, 0, scalar->value, scalar->poison);
        scalar->poison = l->no;
        scalar->undef = scalar->from_undef = 0;
        return;
    }
    undefined_if(l, scalar->poison, "poison where noundef forbids it");
    if (scalar->undef)
        undefined_if(l, is_nonzero(l, scalar->undef), "undef where noundef forbids it");
    if (scalar->from_undef)
        undefined_if(l,
                     differ(l, scalar->value,
                            approximate(l, LICENCE_UNDEF, scalar->value, scalar->from_undef)),
                     "undef where noundef forbids it");
    scalar->poison = l->no;
    scalar->undef = scalar->from_undef = 0;
}

static void require_dereferenceable(Lowering *l, LLVMValueRef handle, Scalar pointer,
                                    const Attributes *attributes) {
    const char *reason = "a pointer that is not dereferenceable";
    if (!pointer.object || (!attributes->dereferenceable && !attributes->dereferenceable_or_null))
        return;
    if (attributes->dereferenceable && address_space_of(handle) && is_valid_null(l, handle))
        unsure_if(l, equals(l, pointer.object, OBJECT_NONE),
                  "null where it may be dereferenceable");
    if (attributes->dereferenceable)
        undefined_if(l,
                     is_not_dereferenceable(l, handle, pointer,
                                            constant(l, 64, attributes->dereferenceable)),
                     reason);
    if (attributes->dereferenceable_or_null > attributes->dereferenceable)
        undefined_if(
            l,
            both(l, is_nonzero(l, pointer.value),
                 is_not_dereferenceable(l, handle, pointer,
                                        constant(l, 64, attributes->dereferenceable_or_null))),
            reason);
}

void constrain(Lowering *l, LLVMValueRef handle, Scalars scalars, const Attributes *attributes) {
    if (attributes->flags & ATTR_UNKNOWN) {
        unsupported(l, "an attribute of a parameter or result that has no model");
        return;
    }
    if (value_of(l, handle)->shape->is_wide) {
        share_poison(l, scalars);
        if (attributes->range_count)
            unsupported(l, "a range of more than 128 bits");
    }
    for (Scalar *it = scalars.at; it < scalars.at + scalars.count; it++) {
        if (restricts_values(attributes)) {
            if (!(attributes->flags & ATTR_NOUNDEF))
                *it = sample_bytes(l, *it);
            poison_if(l, it, breaks_attributes(l, handle, *it, attributes));
        }
        if (attributes->flags & ATTR_NOUNDEF)
            require_defined(l, it);
        require_dereferenceable(l, handle, *it, attributes);
    }
}

Scalars value_passed(Lowering *l, LLVMValueRef handle, const Attributes *attributes) {
    Scalars scalars = attributes->flags & ATTR_NOUNDEF
                          ? value_defined(l, handle, "poison or undef where noundef forbids it")
                          : value_sample(l, handle);
    constrain(l, handle, scalars, attributes);
    return scalars;
}

static void apply_range_metadata(Lowering *l, LLVMValueRef ranges, Scalars scalars) {
    for (Scalar *it = scalars.at; it < scalars.at + scalars.count; it++) {
        *it = sample_bytes(l, *it);
        Reg inside = l->no;
        for (unsigned i = 0; node_operand(ranges, i + 1); i += 2) {
            Range range = {constant_bits(node_operand(ranges, i)),
                           constant_bits(node_operand(ranges, i + 1))};
            inside = either(l, inside, is_in_range(l, it->value, range));
        }
        poison_if(l, it, invert(l, inside));
    }
}

static uint64_t number_in(LLVMValueRef instruction, const char *kind) {
    return node_number(metadata_named(instruction, kind), 0);
}

static void add_metadata(Attributes *attributes, LLVMValueRef instruction, const Shape *shape) {
    if (metadata_named(instruction, "noundef"))
        attributes->flags |= ATTR_NOUNDEF;
    if (!shape->has_pointer)
        return;
    if (metadata_named(instruction, "nonnull"))
        attributes->flags |= ATTR_NONNULL;
    attributes->alignment = MAX(attributes->alignment, number_in(instruction, "align"));
    if (LLVMIsACallInst(instruction))
        return;
    attributes->dereferenceable = number_in(instruction, "dereferenceable");
    attributes->dereferenceable_or_null = number_in(instruction, "dereferenceable_or_null");
    if (attributes->dereferenceable || attributes->dereferenceable_or_null)
        attributes->flags |= ATTR_NOUNDEF;
}

void constrain_result(Lowering *l, const IrValue *value, Scalars scalars) {
    LLVMValueRef instruction = value->handle;
    LLVMOpcode opcode = value->rule->opcode;
    if (!scalars.count || (!is_call(value->rule) && opcode != LLVMLoad && opcode != LLVMIntToPtr))
        return;
    Attributes attributes = {0};
    if (is_call(value->rule))
        attributes = attributes_of(l->layout, instruction, LLVMAttributeReturnIndex);
    if (value->has_metadata) {
        add_metadata(&attributes, instruction, value->shape);
        LLVMValueRef ranges = metadata_named(instruction, "range");
        if (ranges && attributes.flags & ATTR_NOUNDEF)
            constrain(l, instruction, scalars, &(Attributes){.flags = ATTR_NOUNDEF});
        if (ranges && value->shape->is_wide)
            unsupported(l, "a range of more than 128 bits");
        else if (ranges)
            apply_range_metadata(l, ranges, scalars);
    }
    constrain(l, instruction, scalars, &attributes);
    if (value->shape->has_pointer && opcode != LLVMIntToPtr)
        exclude_oversized_objects(l, instruction, scalars);
}
