// Loads and stores of values of any type.
#include "core/lower/memory/memory.h"

static Reg repeat_object(Lowering *l, Reg object, unsigned bytes) {
    Reg cells = 0;
    for (unsigned i = 0; i < bytes; i++)
        cells = join(l, object, cells);
    return cells;
}

static Reg in_memory_order(Lowering *l, Reg data) {
    return l->layout->big_endian ? swap_bytes(l, data) : data;
}

static Reg flags_in_memory_order(Lowering *l, Reg flags) {
    return l->layout->big_endian ? unary(l, OP_REVERSE_BITS, flags) : flags;
}

// Bytes that do not all come from one pointer are an integer, and zero is null. In a pair that
// makes no integers, they are pieces of the caller's pointers, and poison. Passes take bytes
// to survive a copy as either type, so neither rule may be what makes a target wrong.
static void load_object(Lowering *l, const Site *site, Scalar *pointer, unsigned bytes) {
    const char *reason = "a pointer that is loaded from other bytes than one pointer's";
    Reg cells = load_plane(l, site, PLANE_PROVENANCE, bytes);
    Reg first = slice(l, cells, 0, OBJECT_WIDTH), wild = constant(l, OBJECT_WIDTH, OBJECT_WILD);
    Reg is_whole = binary(l, OP_EQ, cells, repeat_object(l, first, bytes));
    if (!l->pair->has_wild_pointers) {
        pointer->object = first;
        Reg is_mixed = invert(l, is_whole);
        poison_if(l, pointer,
                  l->side == TARGET ? disputed(l, is_mixed, is_mixed, reason) : is_mixed);
        return;
    }
    Reg object = pick(l, is_whole, first, wild);
    pointer->object = pick(l, both(l, equals(l, pointer->value, 0), equals(l, object, OBJECT_WILD)),
                           constant(l, OBJECT_WIDTH, OBJECT_NONE), object);
    if (l->side == SOURCE && l->pair->sides[TARGET])
        pointer->object =
            disputed(l, pointer->object, equals(l, pointer->object, OBJECT_WILD), reason);
}

static Site with_type(const Site *site, WaveType type) {
    Site typed = *site;
    typed.access.type = type;
    return typed;
}

static Scalar load_scalar(Lowering *l, const Site *untyped, WaveType type) {
    const Site typed = with_type(untyped, type), *site = &typed;
    unsigned bytes = bytes_of(type.width);
    Reg data = in_memory_order(l, load_plane(l, site, PLANE_DATA, bytes));
    Scalar result = scalar_of(l, type, resize(l, data, type.width));
    result.poison = is_nonzero(l, load_plane(l, site, PLANE_POISON, bytes));
    // Only a store of the same type, which clears the spare bits, makes such a load defined.
    if (type.width % 8)
        poison_if(l, &result, is_nonzero(l, slice(l, data, type.width, 8 * bytes - type.width)));
    if (site->planes[PLANE_UNDEF]) {
        result.undef = flags_in_memory_order(l, load_plane(l, site, PLANE_UNDEF, bytes));
        result.partly_undef = true;
    }
    if (site->planes[PLANE_FROM_UNDEF])
        result.from_undef = is_nonzero(l, load_plane(l, site, PLANE_FROM_UNDEF, bytes));
    if (type.kind == TYPE_POINTER)
        load_object(l, site, &result, bytes);
    return result;
}

// Whether it is a local that is only ever loaded and stored as the type that it was made for.
static bool keeps_one_type(LLVMValueRef pointer) {
    if (!LLVMIsAAllocaInst(pointer))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef data =
            LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);
        if (!data || LLVMTypeOf(data) != LLVMGetAllocatedType(pointer))
            return false;
    }
    return true;
}

// LangRef, "store", leaves the spare bits unspecified, so a target may not count on their zeros.
static void promise_spare_bits(Lowering *l, const Site *site, unsigned width) {
    if (l->current->rule->opcode != LLVMStore || !keeps_one_type(l->current->operands[1]->handle))
        promise_at(l,
                   (Promise){"a store that does not fill its last byte", width, .when = site->when},
                   site->address);
}

static void store_scalar(Lowering *l, const Site *untyped, Scalar scalar) {
    const Site typed = with_type(untyped, scalar.type), *site = &typed;
    unsigned bytes = bytes_of(scalar.type.width);
    if (scalar.type.width % 8)
        promise_spare_bits(l, site, scalar.type.width);
    scalar.value = stored_sample(l, scalar);
    store_cells(
        l, site, bytes,
        (Cells){{
            [PLANE_DATA] = in_memory_order(l, resize(l, scalar.value, 8 * bytes)),
            [PLANE_POISON] = resize_signed(l, scalar.poison, bytes),
            [PLANE_UNDEF] = scalar.undef ? flags_in_memory_order(l, scalar.undef) : 0,
            [PLANE_PROVENANCE] = scalar.object ? repeat_object(l, scalar.object, bytes) : 0,
            [PLANE_FROM_UNDEF] = scalar.from_undef ? resize_signed(l, scalar.from_undef, bytes) : 0,
        }});
}

static bool has_members(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

// The integer that a vector of elements that are not whole bytes is stored as, or NULL.
static const Shape *packed_shape(Lowering *l, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind ||
        LLVMSizeOfTypeInBits(l->layout->data, LLVMGetElementType(type)) % 8 == 0)
        return NULL;
    unsigned width = LLVMSizeOfTypeInBits(l->layout->data, type);
    if (width > MAX_WIDTH)
        unsupported(l, "a packed vector of %u bits in memory", width);
    return shape_of(l->layout,
                    LLVMIntTypeInContext(LLVMGetTypeContext(type), MIN(width, MAX_WIDTH)));
}

static Site member_site(Lowering *l, const Site *site, LLVMTypeRef type, uint64_t index) {
    return site_at(l, *site, constant(l, 64, member_offset(l->layout, type, index)));
}

// Of a wide integer.
static Site high_site(Lowering *l, const Site *site) {
    return site_at(l, *site, constant(l, 64, MAX_WIDTH / 8));
}

// These two return the end of the scalars that they have dealt with.
static Scalar *load_members(Lowering *l, const Site *site, LLVMTypeRef type, Scalar *out) {
    const Shape *shape = shape_of(l->layout, type), *packed = packed_shape(l, type);
    if (l->pair->failed)
        return out + shape->count;
    if (packed) {
        Scalars elements = regroup(l, one_scalar(l, load_scalar(l, site, packed->types[0])), shape);
        for (uint32_t i = 0; i < elements.count; i++)
            *out++ = elements.at[i];
    } else if (has_members(type)) {
        for (uint64_t i = 0, count = member_count(type); i < count; i++) {
            Site member = member_site(l, site, type, i);
            out = load_members(l, &member, member_type(type, i), out);
        }
    } else {
        *out++ = load_scalar(l, site, shape->types[0]);
        if (shape->is_wide) {
            Site high = high_site(l, site);
            *out++ = load_scalar(l, &high, shape->types[1]);
        }
    }
    return out;
}

static Scalar *store_members(Lowering *l, const Site *site, LLVMTypeRef type, Scalar *in) {
    const Shape *shape = shape_of(l->layout, type), *packed = packed_shape(l, type);
    if (l->pair->failed)
        return in + shape->count;
    if (packed) {
        Reg all_poison = l->yes;
        for (uint32_t i = 0; i < shape->count; i++)
            all_poison = both(l, all_poison, in[i].poison);
        Scalar whole = regroup(l, (Scalars){in, shape->count}, packed).at[0];
        unsure_if(l, both(l, whole.poison, invert(l, all_poison)), "poison in a part of a byte");
        store_scalar(l, site, whole);
    } else if (has_members(type)) {
        for (uint64_t i = 0, count = member_count(type); i < count; i++) {
            Site member = member_site(l, site, type, i);
            in = store_members(l, &member, member_type(type, i), in);
        }
        return in;
    } else {
        store_scalar(l, site, *in);
        if (shape->is_wide) {
            Site high = high_site(l, site);
            store_scalar(l, &high, in[1]);
        }
    }
    return in + shape->count;
}

Scalars load_value(Lowering *l, Site site, LLVMTypeRef type) {
    Scalars result = new_scalars(l, shape_of(l->layout, type)->count);
    load_members(l, &site, type, result.at);
    return result;
}

static Reg stored_bytes(Lowering *l, LLVMTypeRef type) {
    return constant(l, 64, LLVMStoreSizeOfType(l->layout->data, type));
}

void store_value(Lowering *l, Site site, LLVMTypeRef type, Scalars value) {
    if (shape_of(l->layout, type)->has_padding)
        fill_bytes(l, site, stored_bytes(l, type), (Cells){{[PLANE_UNDEF] = l->yes}});
    store_members(l, &site, type, value.at);
}

static AccessRequest request_for(Lowering *l, const Operation *op, unsigned index, LLVMTypeRef type,
                                 AccessKind kind) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, index);
    const char *reason = kind == ACCESS_READ ? "load from a poison or undef address"
                                             : "store to a poison or undef address";
    Reg bytes = stored_bytes(l, type);
    return (AccessRequest){handle, defined_operand(l, op, index, reason).at[0],
                           bytes,  LLVMGetAlignment(op->handle),
                           kind,   is_nonzero(l, bytes)};
}

static bool is_ordered(Lowering *l, LLVMValueRef access) {
    if (is_ordered_access(access) && !keeps_order(l))
        note_other_threads(l);
    return keeps_order(l) && is_ordered_access(access);
}

void mark_if_atomic(Lowering *l, LLVMValueRef access, WaveOp op) {
    if (!keeps_order(l) && LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
        synchronize(l, op, LLVMGetOrdering(access), 0);
}

// Memory that never changes is as it was at the start. Runs where it has changed are no witness.
static Scalars load_invariant(Lowering *l, Site site, LLVMValueRef pointer, LLVMTypeRef type) {
    Scalars current = load_value(l, site, type);
    if (may_be_local(l, pointer)) {
        doubt(l, "!invariant.load of a local");
        return current;
    }
    if (metadata_named(l->current->handle, "invariant.load"))
        promise_at(l,
                   (Promise){.what = "!invariant.load",
                             .detail = LLVMStoreSizeOfType(l->layout->data, type)},
                   site.address);
    site.access.region = REGION_CONSTANT;
    site.access.alias_class = 0;
    Scalars initial = load_value(l, site, type);
    for (uint32_t i = 0; l->side == SOURCE && i < initial.count && !l->pair->failed; i++) {
        Scalar a = initial.at[i], b = current.at[i];
        Reg changed = either(l, differ(l, a.poison, b.poison),
                             both(l, invert(l, a.poison), differ(l, a.value, b.value)));
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, changed, "invariant memory has changed");
    }
    return initial;
}

static Scalars lower_load(Lowering *l, const Operation *op) {
    LLVMTypeRef type = LLVMTypeOf(op->handle);
    AccessRequest request = request_for(l, op, 0, type, ACCESS_READ);
    Site site = open_site(l, request);
    bool is_invariant =
        site.access.region != REGION_CONSTANT &&
        (metadata_named(op->handle, "invariant.load") || is_cast_to_constant(l, request.handle));
    mark_if_atomic(l, op->handle, OP_ATOMIC);
    Scalars result =
        is_invariant ? load_invariant(l, site, request.handle, type) : load_value(l, site, type);
    mark_if_atomic(l, op->handle, OP_ATOMIC_END);
    return is_ordered(l, op->handle) && !l->pair->failed
               ? load_event(l, op, request.pointer, result)
               : result;
}

static Scalars lower_store(Lowering *l, const Operation *op) {
    LLVMValueRef stored = LLVMGetOperand(op->handle, 0);
    AccessRequest request = request_for(l, op, 1, LLVMTypeOf(stored), ACCESS_WRITE);
    Site site = open_site(l, request);
    if (is_ordered(l, op->handle))
        store_event(l, op, request.pointer, value_sample(l, stored));
    // An atomic one writes as an event only, so that it does not license a plain store there.
    if (keeps_order(l) && LLVMGetOrdering(op->handle) != LLVMAtomicOrderingNotAtomic)
        return (Scalars){0};
    Scalars value = value_as_is(l, stored);
    mark_if_atomic(l, op->handle, OP_ATOMIC);
    store_value(l, site, LLVMTypeOf(stored), value);
    mark_if_atomic(l, op->handle, OP_ATOMIC_END);
    return (Scalars){0};
}

// The operands are [value,] pointer or pointers, [alignment before LLVM 22,] mask[, passthrough].
typedef struct {
    unsigned pointer_index;
    LLVMTypeRef element;
    AccessKind kind;
} MaskedAccess;

enum { MASK_AFTER_POINTER = LLVM_VERSION_MAJOR >= 22 ? 1 : 2 };

static Site masked_site(Lowering *l, const Operation *op, MaskedAccess access, uint32_t index) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, access.pointer_index);
    Attributes attributes = attributes_of(l->layout, op->handle, access.pointer_index + 1);
    uint64_t alignment =
        MASK_AFTER_POINTER == 1 ? attributes.alignment : immediate(op, access.pointer_index + 1);
    // It binds only the elements that take part.
    attributes.alignment = 0;
    Scalars pointers = value_passed(l, handle, &attributes);
    Scalar pointer = pointers.at[index % pointers.count];
    Reg when = defined_operand(l, op, access.pointer_index + MASK_AFTER_POINTER, "a poison mask")
                   .at[index]
                   .value;
    check_call_allows(l, op, access.pointer_index, access.kind);
    if (LLVMSizeOfTypeInBits(l->layout->data, access.element) % 8)
        unsupported(l, "a masked access to parts of bytes");
    undefined_if(
        l,
        both(l, when,
             either(l, pointer.poison, is_misaligned(l, handle, pointer.value, alignment))),
        "masked access at a poison or misaligned address");
    if (!op->rule->detail)
        pointer.value =
            binary_with(l, OP_ADD, pointer.value,
                        (Bits)index * LLVMStoreSizeOfType(l->layout->data, access.element));
    return open_site(
        l, (AccessRequest){handle, pointer, stored_bytes(l, access.element), 1, access.kind, when});
}

static Scalars masked_load(Lowering *l, const Operation *op) {
    MaskedAccess access = {0, LLVMGetElementType(LLVMTypeOf(op->handle)), ACCESS_READ};
    Scalars result = operand(l, op, MASK_AFTER_POINTER + 1);
    for (uint32_t i = 0; i < result.count; i++) {
        Site site = masked_site(l, op, access, i);
        result.at[i] =
            select_scalar(l, site.when, load_scalar(l, &site, result.at[i].type), result.at[i]);
    }
    return result;
}

static Scalars masked_store(Lowering *l, const Operation *op) {
    LLVMValueRef stored = LLVMGetOperand(op->handle, 0);
    MaskedAccess access = {1, LLVMGetElementType(LLVMTypeOf(stored)), ACCESS_WRITE};
    Scalars value = moved_operand(l, op, 0);
    for (uint32_t i = 0; i < value.count; i++) {
        Site site = masked_site(l, op, access, i);
        store_scalar(l, &site, value.at[i]);
    }
    return (Scalars){0};
}

const Rule memory_rules[] = {
    {LLVMLoad, .whole = lower_load, .properties = RULE_LOADS},
    {LLVMStore, .whole = lower_store, .properties = RULE_STORES},
    {.intrinsic = "masked.load", .whole = masked_load, .properties = RULE_LOADS},
    {.intrinsic = "masked.store", .whole = masked_store, .properties = RULE_STORES},
    {.intrinsic = "masked.gather", .whole = masked_load, .detail = true, RULE_LOADS},
    {.intrinsic = "masked.scatter", .whole = masked_store, .detail = true, RULE_STORES},
    {0},
};
