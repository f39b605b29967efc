// Buffer fat pointers and strided pointers: a resource with an offset, and with an index too.
// AMDGPUUsage, "Address Spaces". Instructions that only move one need no rule of their own.
#include "core/lower/gpu/gpu.h"

#include "core/llvm/effects.h"

enum { STRIDE_BIT = 48, STRIDE_BITS = 14 };

static bool holds_fat_pointer(const Lowering *l, LLVMValueRef value) {
    return shape_of(l->layout, LLVMTypeOf(value))->has_fat_pointer;
}

static Scalars refuse(Lowering *l, const Operation *op) {
    unsupported(l, "this use of a buffer fat pointer");
    return poison_of(l, op->shape);
}

// The parts are one value, so they are poison together.
static Scalars as_one(Lowering *l, Scalars parts) {
    for (uint32_t i = 1; i < parts.count; i++)
        inherit(l, &parts.at[0], parts.at[i]);
    for (uint32_t i = 1; i < parts.count; i++)
        inherit(l, &parts.at[i], parts.at[0]);
    return parts;
}

static Scalars cast_resource(Lowering *l, const Operation *op) {
    if (address_space_of(LLVMGetOperand(op->handle, 0)) != AS_BUFFER_RESOURCE)
        return refuse(l, op);
    Scalars result = value_as_is(l, LLVMConstNull(LLVMTypeOf(op->handle)));
    result.at[FAT_RESOURCE] = operand(l, op, 0).at[0];
    return as_one(l, result);
}

// The offset moves as a 32-bit pointer would. What `inbounds` asks of a buffer is written nowhere,
// so no witness may rest on an offset beyond its extent.
static Scalars move_offset(Lowering *l, const Operation *op) {
    Scalars result = operand(l, op, 0), in = new_scalars(l, LLVMGetNumOperands(op->handle));
    for (uint32_t i = 1; i < in.count; i++)
        in.at[i] = operand(l, op, i).at[0];
    in.at[0] = result.at[FAT_OFFSET];
    in.at[0].object = constant(l, OBJECT_WIDTH, OBJECT_NONE);
    Operation step = *op;
    step.type = in.at[0].type;
    step.flags &= ~FLAG_INBOUNDS;
    Scalar *offset = &result.at[FAT_OFFSET];
    *offset = element_pointer(l, &step, in.at);
    offset->object = 0;
    for (uint32_t i = 0; i < in.count; i++)
        inherit(l, offset, in.at[i]);
    if (op->flags & FLAG_INBOUNDS) {
        Reg extent = slice(l, result.at[FAT_RESOURCE].value, 64, 32);
        Reg leaves = either(l, binary(l, OP_ULT, extent, in.at[0].value),
                            binary(l, OP_ULT, extent, offset->value));
        offset->value = disputed(l, offset->value, leaves, "inbounds beyond the end of a buffer");
    }
    return as_one(l, result);
}

// Since LLVM 22 only the offsets are compared. An older llc compares the rest too.
static Scalars compare(Lowering *l, const Operation *op) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(op->handle);
    if (predicate != LLVMIntEQ && predicate != LLVMIntNE)
        return refuse(l, op);
    Scalars a = operand(l, op, 0), b = operand(l, op, 1);
    Scalar differs = scalar_of(l, integer_type(1), l->no);
    for (uint32_t i = 0; i < a.count; i++) {
        differs.value = either(l, differs.value, differ(l, a.at[i].value, b.at[i].value));
        inherit(l, &differs, a.at[i]);
        inherit(l, &differs, b.at[i]);
    }
    Reg moved = differ(l, a.at[FAT_OFFSET].value, b.at[FAT_OFFSET].value);
    differs.value = disputed(l, moved, both(l, differs.value, invert(l, moved)),
                             "a comparison of fat pointers into different buffers");
    differs.value = predicate == LLVMIntEQ ? invert(l, differs.value) : differs.value;
    return one_scalar(l, differs);
}

// As a number, and so in memory, a fat pointer has its offset lowest.
static Scalars to_integer(Lowering *l, const Operation *op) {
    Scalars parts = as_one(l, operand(l, op, 0));
    if (parts.count > FAT_INDEX)
        return refuse(l, op);
    Scalar result = parts.at[FAT_OFFSET];
    result.type = op->shape->types[0];
    result.value =
        resize(l, join(l, slice(l, parts.at[FAT_RESOURCE].value, 0, MAX_WIDTH - 32), result.value),
               result.type.width);
    return one_scalar(l, result);
}

// `align` holds of the base, the offset and the stride, each alone.
static Site site_through(Lowering *l, const Operation *op, unsigned index, LLVMTypeRef type,
                         AccessKind kind) {
    Scalars parts = defined_operand(l, op, index, "an access at a poison or undef address");
    Reg resource = parts.at[FAT_RESOURCE].value, offset = parts.at[FAT_OFFSET].value;
    Reg stride = resize(l, slice(l, resource, STRIDE_BIT, STRIDE_BITS), 32);
    Reg terms = either(l, either(l, slice(l, resource, 0, 32), offset), stride);
    BufferAccess access = {resource, parts.count > FAT_INDEX ? parts.at[FAT_INDEX].value : 0,
                           offset, constant(l, 32, 0),
                           .bytes = LLVMStoreSizeOfType(l->layout->data, type)};
    if (!access.bytes || shape_of(l->layout, type)->has_pointer ||
        shape_of(l->layout, type)->has_fat_pointer || shape_of(l->layout, type)->has_padding)
        unsupported(l, "a buffer access of this type");
    undefined_if(l, is_nonzero(l, binary_with(l, OP_AND, terms, LLVMGetAlignment(op->handle) - 1)),
                 "misaligned access through a fat pointer");
    // llc cuts a wide access into pieces, of which the later ones would then be in range again.
    unsure_if(l, binary_with(l, OP_UADD_WRAPS, offset, access.bytes - 1),
              "an access through a fat pointer whose offset wraps");
    // gfx942 keeps its cache swizzle there.
    if (!access.index)
        unsure_if(l, is_nonzero(l, stride), "a fat pointer to a buffer with a stride");
    if (l->current->is_event)
        note_other_threads(l);
    return buffer_site(l, &access, false, kind);
}

static Scalars load_through(Lowering *l, const Operation *op) {
    LLVMTypeRef type = LLVMTypeOf(op->handle);
    Site site = site_through(l, op, 0, type, ACCESS_READ);
    mark_if_atomic(l, op->handle, OP_ATOMIC);
    Scalars value = load_value(l, site, type);
    mark_if_atomic(l, op->handle, OP_ATOMIC_END);
    return value;
}

static Scalars store_through(Lowering *l, const Operation *op) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(op->handle, 0));
    Site site = site_through(l, op, 1, type, ACCESS_WRITE);
    Scalars value = operand(l, op, 0);
    mark_if_atomic(l, op->handle, OP_ATOMIC);
    store_value(l, site, type, value);
    mark_if_atomic(l, op->handle, OP_ATOMIC_END);
    return (Scalars){0};
}

static Scalars update_through(Lowering *l, const Operation *op) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(op->handle, 1));
    Site site = site_through(l, op, 0, type, ACCESS_READ | ACCESS_WRITE);
    return l->pair->failed ? poison_of(l, op->shape) : update_alone(l, op, site);
}

static bool moves_only(LLVMOpcode opcode) {
    return opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze || opcode == LLVMRet ||
           opcode == LLVMExtractValue || opcode == LLVMInsertValue || opcode == LLVMAlloca;
}

static bool meets_fat_pointer(const Lowering *l, LLVMValueRef handle) {
    for (unsigned i = 0, count = data_operand_count(handle); i < count; i++)
        if (holds_fat_pointer(l, LLVMGetOperand(handle, i)))
            return true;
    return holds_fat_pointer(l, handle);
}

const Rule *fat_pointer_rule(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode) {
    static const Rule refused = {LLVMBitCast, .whole = refuse, .properties = RULE_SETTLES};
    static const Rule rules[] = {
        {LLVMAddrSpaceCast, .whole = cast_resource},
        {LLVMGetElementPtr, .whole = move_offset},
        {LLVMICmp, .whole = compare},
        {LLVMPtrToInt, .whole = to_integer},
        {LLVMLoad, .whole = load_through},
        {LLVMStore, .whole = store_through},
        {LLVMAtomicRMW, .whole = update_through, .properties = RULE_SETTLES},
        {LLVMAtomicCmpXchg, .whole = update_through, .properties = RULE_SETTLES},
        {0},
    };
    if (moves_only(opcode) || !meets_fat_pointer(l, handle))
        return NULL;
    if (opcode == LLVMCall)
        return g_str_has_prefix(callee_name(handle), "llvm.amdgcn.make.buffer.rsrc") ? NULL
                                                                                     : &refused;
    bool accesses = opcode == LLVMLoad || opcode == LLVMStore || opcode == LLVMAtomicRMW ||
                    opcode == LLVMAtomicCmpXchg;
    const Rule *rule = find_rule(rules, opcode, NULL);
    return !rule || (accesses && !holds_fat_pointer(l, LLVMGetOperand(handle, opcode == LLVMStore)))
               ? &refused
               : rule;
}
