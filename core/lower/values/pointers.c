// Pointer arithmetic, casts and comparisons.
#include "core/lower/values/objects.h"
#include "core/lower/values/promises.h"

typedef struct {
    const Operation *op;
    Scalar pointer;
    Reg low;   // the address's index bits so far
    Reg total; // of the offsets so far
    Reg moved; // whether any index is not zero
} Walk;

static Reg walk_address(Lowering *l, const Walk *walk) {
    unsigned index_width = width_of(l, walk->low), width = walk->pointer.type.width;
    if (index_width == width)
        return walk->low;
    return join(l, slice(l, walk->pointer.value, index_width, width - index_width), walk->low);
}

// Whether the low end of the step lies in an object decides which one a wild pointer is in, as the
// high end may be just past it.
static Reg leaves_object(Lowering *l, const Walk *walk, Reg from, Reg to, bool is_first) {
    LLVMValueRef base = LLVMGetOperand(walk->op->handle, 0);
    Reg start = widen_address(l, from, walk->pointer.type), none = constant(l, 64, 0);
    Reg end = widen_address(l, to, walk->pointer.type), object = walk->pointer.object;
    Reg applies = walk->moved;
    if (may_be_wild(l, base)) {
        object = resolve_object(l, base, object, combine_integers(l, OP_ULT, false, start, end));
        applies = differ(l, from, to);
        is_first = true;
    }
    if (is_valid_null(l, base))
        applies = both(l, applies, is_nonzero(l, object));
    Reg outside = is_first ? is_outside(l, base, object, start, none) : l->no;
    return both(l, applies, either(l, outside, is_outside(l, base, object, end, none)));
}

// Staying in bounds implies that no sum wraps, as no object spans half of its address space.
static void take_step(Lowering *l, Walk *walk, Reg offset, Scalar *result) {
    if (is_constant(l, offset, 0))
        return;
    unsigned flags = walk->op->flags;
    LLVMValueRef base = LLVMGetOperand(walk->op->handle, 0);
    Reg from = walk_address(l, walk), before = walk->low;
    walk->low = binary(l, OP_ADD, before, offset);
    if (flags & FLAG_INBOUNDS)
        poison_if(l, result, leaves_object(l, walk, from, walk_address(l, walk), !walk->total));
    if (flags & FLAG_NSW && (!(flags & FLAG_INBOUNDS) || is_valid_null(l, base))) {
        poison_if(l, result,
                  binary(l, OP_XOR, binary(l, OP_ULT, walk->low, before), is_negative(l, offset)));
        if (walk->total)
            poison_if(l, result, binary(l, OP_SADD_WRAPS, walk->total, offset));
    }
    // In bounds, a step wraps just if it goes down.
    if (flags & FLAG_NUW)
        poison_if(l, result,
                  flags & FLAG_INBOUNDS && !is_valid_null(l, base)
                      ? is_negative(l, offset)
                      : binary(l, OP_UADD_WRAPS, before, offset));
    walk->total = walk->total ? binary(l, OP_ADD, walk->total, offset) : offset;
}

static Reg scale_index(Lowering *l, const Walk *walk, Reg index, uint64_t size, Scalar *result) {
    unsigned width = width_of(l, walk->low), given = width_of(l, index), flags = walk->op->flags;
    Reg steps = resize_signed(l, index, width), each = constant(l, width, size);
    if (given > width && flags & FLAG_NSW)
        poison_if(l, result, differ(l, resize_signed(l, steps, given), index));
    if (given > width && flags & FLAG_NUW)
        poison_if(l, result, differ(l, resize(l, steps, given), index));
    if (size > 1 && flags & FLAG_NSW && given + bits_length(size - 1) > width)
        poison_if(l, result, binary(l, OP_SMUL_WRAPS, steps, each));
    if (size > 1 && flags & FLAG_NUW)
        poison_if(l, result, binary(l, OP_UMUL_WRAPS, steps, each));
    return binary(l, OP_MUL, steps, each);
}

static bool require_address(Lowering *l, Scalar pointer) {
    if (!pointer.object)
        unsupported(l, "arithmetic on a pointer of %u bits", pointer.type.width);
    return pointer.object;
}

Scalar element_pointer(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar result = scalar_of(l, op->type, in[0].value);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(op->handle);
    if (!has_fixed_size(type))
        unsupported(l, "a type without a fixed size");
    if (!require_address(l, in[0]) || l->pair->failed)
        return result;
    unsigned count = LLVMGetNumOperands(op->handle);
    unsigned width = layout_index_width(l->layout, address_space_of(op->handle));
    Walk walk = {op, in[0], slice(l, in[0].value, 0, width), 0, l->no};
    if (op->flags & FLAG_INBOUNDS)
        for (unsigned i = 1; i < count; i++)
            walk.moved = either(l, walk.moved, is_nonzero(l, in[i].value));
    for (unsigned i = 1; i < count; i++) {
        Bits field;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind &&
            wave_is_constant(&l->builder, in[i].value, &field)) {
            take_step(l, &walk, constant(l, width, member_offset(l->layout, type, field)), &result);
            type = member_type(type, field);
            continue;
        }
        uint64_t size =
            i > 1 ? member_offset(l->layout, type, 1) : LLVMABISizeOfType(l->layout->data, type);
        type = i > 1 ? LLVMGetElementType(type) : type;
        take_step(l, &walk, scale_index(l, &walk, in[i].value, size, &result), &result);
    }
    result.value = walk_address(l, &walk);
    result.object = in[0].object;
    return result;
}

static Scalar mask_pointer(Lowering *l, const Operation *op, const Scalar *in) {
    Bits kept = ~bits_ones(in[1].type.width);
    Reg mask = binary_with(l, OP_OR, resize(l, in[1].value, op->type.width), kept);
    Scalar result = scalar_of(l, op->type, both(l, in[0].value, mask));
    result.object = in[0].object;
    if (may_be_local(l, LLVMGetOperand(op->handle, 0)))
        pair_caveat(l->pair, CAVEAT_MEMORY, NO_WITNESS, "the address of a local is masked");
    return result;
}

static Scalar to_integer(Lowering *l, const Operation *op, const Scalar *in) {
    LLVMValueRef pointer = LLVMGetOperand(op->handle, 0);
    Reg address = in[0].value;
    if (in[0].object)
        address =
            approximate(l, LICENCE_ADDRESS, address, is_local_object(l, pointer, in[0].object));
    return scalar_of(l, op->type, resize(l, address, op->type.width));
}

static Scalar from_integer(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar result = scalar_of(l, op->type, resize(l, in[0].value, op->type.width));
    LLVMValueRef argument = argument_cast_back(l, op->handle);
    if (argument)
        result.object = value_as_is(l, argument).at[0].object;
    else if (op->type.kind == TYPE_POINTER)
        result.object = pick(l, equals(l, result.value, 0), constant(l, OBJECT_WIDTH, OBJECT_NONE),
                             constant(l, OBJECT_WIDTH, OBJECT_WILD));
    return result;
}

Reg is_in_aperture(Lowering *l, Reg address, WaveSpace space) {
    return equals(l, slice(l, address, 32, 32), wave_aperture(space) >> 32);
}

Reg is_in_an_aperture(Lowering *l, Reg address) {
    return either(l, is_in_aperture(l, address, SPACE_LDS),
                  is_in_aperture(l, address, SPACE_PRIVATE));
}

// A kernel has no caller, so LDS and private memory reach it only through arguments of those
// spaces.
static bool is_given_only_global_memory(const Lowering *l) {
    for (unsigned i = 0; i < l->parameter_count; i++)
        for (uint32_t j = 0; j < l->arguments[i].shape->count; j++) {
            WaveType type = l->arguments[i].shape->types[j];
            if (type.kind == TYPE_POINTER && type.format != SPACE_GLOBAL)
                return false;
        }
    return is_kernel(l->function);
}

static bool is_cast_from_global(const Lowering *l, LLVMValueRef pointer) {
    return LLVMIsAAddrSpaceCastInst(pointer) &&
           layout_space(l->layout, address_space_of(LLVMGetOperand(pointer, 0))) == SPACE_GLOBAL;
}

static bool has_only_global_arguments(const Lowering *l, uint64_t underlying) {
    for (unsigned i = 0; i < l->parameter_count; i++) {
        LLVMValueRef argument = l->arguments[i].handle;
        if (underlying & argument_object(i) &&
            (LLVMGetTypeKind(LLVMTypeOf(argument)) != LLVMPointerTypeKind ||
             address_space_of(argument) == AS_FLAT ||
             layout_space(l->layout, address_space_of(argument)) != SPACE_GLOBAL))
            return false;
    }
    return !(underlying & ~UNDERLYING_ARGUMENTS);
}

// A flat pointer is to global memory if it was cast from there, or if it is the host's: a kernel's
// argument, or one that lies in constant memory.
static bool is_known_global(Lowering *l, LLVMValueRef pointer) {
    UnderlyingObjects underlying = underlying_objects(l, pointer);
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (is_cast_from_global(l, pointer) || has_only_global_arguments(l, underlying.kinds))
        return true;
    if (LLVMIsALoadInst(pointer) &&
        layout_is_constant_space(l->layout, address_space_of(LLVMGetOperand(pointer, 0))))
        return true;
    return is_given_only_global_memory(l) ||
           (is_kernel(l->function) && underlying.only && LLVMIsAArgument(underlying.only) &&
            address_space_of(underlying.only) == AS_FLAT);
}

static Reg is_not_global(Lowering *l, LLVMValueRef handle, Scalar flat) {
    if (is_loaded_from_kernarg(l, handle))
        return l->no;
    Reg address = resize(l, flat.value, 64);
    Reg elsewhere = is_in_an_aperture(l, address);
    if (!is_known_global(l, handle))
        return elsewhere;
    Reg is_own = is_local_object(l, handle, flat.object);
    if (underlying_objects(l, handle).kinds & (UNDERLYING_GLOBAL | UNDERLYING_UNKNOWN))
        is_own = either(l, is_own, binary_with(l, OP_ULT, flat.object, OBJECT_FIRST_UNNAMED));
    Reg is_wild = may_be_wild(l, handle) ? equals(l, flat.object, OBJECT_WILD) : l->no;
    return disputed(l, both(l, elsewhere, either(l, is_own, is_wild)), both(l, elsewhere, is_wild),
                    "the address space of a pointer that was an integer");
}

// On amdgcn, null is all ones in LDS and private memory, and a cast keeps it null.
static Scalar change_space(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar from = in[0], result = scalar_of(l, op->type, resize(l, from.value, op->type.width));
    result.object = from.object;
    if (!from.object || op->type.kind != TYPE_POINTER) {
        unsupported(l, "a cast of a pointer of more than 64 bits");
    } else if (!l->layout->is_amdgcn) {
        promise_at(l,
                   (Promise){.what = "an addrspacecast, which the target need not support",
                             .detail = (uint64_t)address_space_of(op->handle) << 32 |
                                       address_space_of(LLVMGetOperand(op->handle, 0))},
                   resize(l, from.object, 64));
        if (l->pair->observes_addresses)
            pair_caveat(l->pair, CAVEAT_MEMORY, NO_PROOF,
                        "what addrspacecast does to an address is up to the target");
    } else if (from.type.format != SPACE_GLOBAL && op->type.format != SPACE_GLOBAL) {
        result.poison = l->yes;
    } else if (from.type.format != SPACE_GLOBAL) {
        result.value = resize(l, flat_address(l, from), op->type.width);
        LLVMValueRef narrow = LLVMGetOperand(op->handle, 0);
        if (!local_of(l, narrow) && !(l->pair->sides[TARGET] && LLVMIsAGlobalVariable(narrow)))
            result.value = pick(l, equals(l, from.value, ~(Bits)0),
                                constant_like(l, result.value, 0), result.value);
    } else if (op->type.format != SPACE_GLOBAL) {
        result.value = pick(l, equals(l, from.value, 0), constant_like(l, result.value, ~(Bits)0),
                            result.value);
    } else if (address_space_of(LLVMGetOperand(op->handle, 0)) == AS_FLAT) {
        poison_if(l, &result, is_not_global(l, LLVMGetOperand(op->handle, 0), from));
    } else if (address_space_of(op->handle) == AS_FLAT) {
        Reg address = resize(l, from.value, 64);
        result.value = disputed(l, result.value, is_in_an_aperture(l, address),
                                "a global address that is a flat one of LDS or private memory");
    }
    return result;
}

// Two of these have different addresses wherever their objects lie.
static Reg is_apart_from_others(Lowering *l, LLVMValueRef handle, Scalar pointer) {
    Reg inside = invert(l, either(l, is_dead_local(l, handle, pointer.object),
                                  is_not_dereferenceable(l, handle, pointer, constant(l, 64, 1))));
    return either(l, equals(l, pointer.value, 0), inside);
}

static bool is_unseen_local(Lowering *l, LLVMValueRef pointer) {
    const Local *local = local_of(l, pointer);
    return local && !local->captured;
}

Reg compare_pointers(Lowering *l, const Operation *op, const Scalar *in) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(op->handle);
    LLVMValueRef a = LLVMGetOperand(op->handle, 0), b = LLVMGetOperand(op->handle, 1);
    Reg exact = compare_integers(l, predicate, in[0].value, in[1].value);
    Reg any_local =
        either(l, is_local_object(l, a, in[0].object), is_local_object(l, b, in[1].object));
    Reg is_open = both(l, any_local, differ(l, in[0].object, in[1].object));
    if (is_constant(l, is_open, 0) || (local_of(l, a) && local_of(l, a) == local_of(l, b)))
        return exact;
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        // Nobody knows where such a local lies, so it can be put where the two differ.
        if (is_unseen_local(l, a) || is_unseen_local(l, b))
            exact = pick(l, both(l, is_open, is_nonzero(l, either(l, in[0].value, in[1].value))),
                         constant(l, 1, predicate == LLVMIntNE), exact);
        is_open = both(l, is_open,
                       invert(l, both(l, is_apart_from_others(l, a, in[0]),
                                      is_apart_from_others(l, b, in[1]))));
    }
    return approximate(l, LICENCE_ADDRESS, exact, is_open);
}

const Rule pointer_rules[] = {
    {LLVMGetElementPtr, .each = element_pointer, .properties = RULE_REPEATABLE},
    {LLVMPtrToInt, .each = to_integer},
#if LLVM_VERSION_MAJOR >= 22
    {LLVMPtrToAddr, .each = to_integer},
#endif
    {LLVMIntToPtr, .each = from_integer, .properties = RULE_REPEATABLE},
    {LLVMAddrSpaceCast, .each = change_space, .properties = RULE_REPEATABLE},
    {.intrinsic = "ptrmask", .each = mask_pointer, .properties = RULE_REPEATABLE},
    {0},
};
