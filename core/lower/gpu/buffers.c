// The intrinsics that make buffer resources and reach memory through them. The TargetModel says
// where an access falls.
#include "core/lower/gpu/gpu.h"

#include <string.h>

// The operands are the base, the stride, the number of records and the flags.
static Scalars make_resource(Lowering *l, const Operation *op) {
    static const unsigned widths[] = {48, 16, 32, 32};
    if (LLVMGetTypeKind(LLVMTypeOf(op->handle)) != LLVMPointerTypeKind ||
        op->shape->types[0].width != MAX_WIDTH) {
        unsupported(l, "a buffer resource of this type");
        return poison_of(l, op->shape);
    }
    Scalar resource = scalar_of(l, op->shape->types[0], 0);
    for (unsigned i = 0; i < G_N_ELEMENTS(widths); i++) {
        Scalar part = operand(l, op, i).at[0];
        resource.value = join(l, resize(l, part.value, widths[i]), resource.value);
        inherit(l, &resource, part);
    }
    // The back end leaves the base's top bits where the stride goes, or clears them.
    unsure_if(l, is_at_least(l, resize(l, operand(l, op, 0).at[0].value, 64), (Bits)1 << widths[0]),
              "a buffer whose base has more than 48 bits");
    Scalars result = value_as_is(l, LLVMConstNull(LLVMTypeOf(op->handle)));
    result.at[FAT_RESOURCE] = resource;
    return result;
}

static Reg settled_bits(Lowering *l, const Operation *op, unsigned index) {
    Scalars scalars = settled_operand(l, op, index);
    Reg bits = 0;
    for (uint32_t i = 0; i < scalars.count; i++)
        bits = join(l, scalars.at[i].value, bits);
    return bits;
}

// They relate accesses by their objects, which a buffer does not name.
static void doubt_aliasing(Lowering *l) {
    static const char *const kinds[] = {"tbaa", "noalias", "invariant.load"};
    bool promises = false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        promises |= metadata_named(l->current->handle, kinds[i]) != NULL;
    for (unsigned i = 0; i < l->parameter_count; i++)
        promises |= l->parameters[i].flags & ATTR_NOALIAS && !l->arguments[i].shape->has_pointer;
    if (promises)
        doubt(l, "what it promises about the aliasing of a buffer");
}

// A buffer has no provenance: it reaches whichever of the caller's objects lies at the address.
Site buffer_site(Lowering *l, const BufferAccess *access, bool is_scalar, AccessKind kind) {
    const TargetModel *model = l->pair->options.model;
    doubt_aliasing(l);
    Site site = {.dead = l->no, .planes = {true, true}};
    site.address = model->locate(model, &l->builder, access, is_scalar, &site.when);
    site.object = emit(l, OP_OBJECT_AT, OBJECT_WIDTH, 0, site.address, 0);
    site.planes[PLANE_PROVENANCE] = l->pair->tracks_provenance;
    Reg size = emit(l, OP_OBJECT_SIZE, 64, 0, site.object, 0),
        bytes = constant(l, 64, access->bytes);
    Reg offset = binary(l, OP_SUB, site.address, emit(l, OP_OBJECT_BASE, 64, 0, site.object, 0));
    Reg is_bad = either(l, binary(l, OP_ULT, size, bytes),
                        binary(l, OP_ULT, binary(l, OP_SUB, size, bytes), offset));
    is_bad = either(l, is_bad, is_at_least(l, site.object, OBJECT_FIRST_ESCAPED));
    if (kind & ACCESS_WRITE)
        is_bad = either(l, is_bad, invert(l, emit(l, OP_OBJECT_WRITABLE, 1, 0, site.object, 0)));
    undefined_if(l, both(l, site.when, is_bad), "buffer access out of bounds");
    // Whether the low bits count depends on how the driver has set the hardware up. Under `align`
    // those of the base alone count too.
    Reg terms = either(l, site.address, slice(l, access->descriptor, 0, 64));
    unsure_if(l,
              both(l, site.when,
                   is_nonzero(l, binary_with(l, OP_AND, terms,
                                             access->bytes >= 4 ? 3 : access->bytes / 2))),
              "a misaligned access to a buffer");
    return site;
}

// `next` is the operand after the resource.
static Site site_in_buffer(Lowering *l, const Operation *op, BufferAccess access, unsigned next,
                           AccessKind kind) {
    const char *name = value_name(direct_callee(op->handle));
    bool is_scalar = strstr(name, ".s.buffer.");
    if (has_volatile_policy(op->handle) || strstr(name, ".atomic.buffer."))
        note_other_threads(l);
    access.index = strstr(name, ".struct.") ? settled_bits(l, op, next++) : 0;
    access.offset = settled_bits(l, op, next++);
    access.wave_offset = is_scalar ? constant(l, 32, 0) : settled_bits(l, op, next++);
    const TargetModel *model = l->pair->options.model;
    if (strstr(name, ".tbuffer.") &&
        (4 * model->plain_dwords(model, immediate(op, next)) != access.bytes ||
         LLVMSizeOfTypeInBits(
             l->layout->data,
             scalar_type(LLVMTypeOf(kind == ACCESS_READ ? op->handle
                                                        : LLVMGetOperand(op->handle, 0)))) != 32))
        unsupported(l, "a typed buffer access that converts its data");
    return buffer_site(l, &access, is_scalar, kind);
}

static bool fits_buffer(Lowering *l, LLVMTypeRef type, unsigned *bytes) {
    *bytes = LLVMStoreSizeOfType(l->layout->data, type);
    bool fits = *bytes && *bytes <= 64 && (*bytes <= 2 || *bytes % 4 == 0) &&
                LLVMGetTypeKind(type) != LLVMStructTypeKind &&
                !shape_of(l->layout, type)->has_pointer;
    if (!fits)
        unsupported(l, "a buffer access of this type");
    return fits;
}

// Out of range, it gives zeros.
static Scalars load_buffer(Lowering *l, const Operation *op) {
    LLVMTypeRef type = LLVMTypeOf(op->handle);
    BufferAccess access = {.descriptor = settled_bits(l, op, 0)};
    if (!fits_buffer(l, type, &access.bytes))
        return poison_of(l, op->shape);
    return load_value(l, site_in_buffer(l, op, access, 1, ACCESS_READ), type);
}

static Scalars store_buffer(Lowering *l, const Operation *op) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(op->handle, 0));
    BufferAccess access = {.descriptor = settled_bits(l, op, 1)};
    if (fits_buffer(l, type, &access.bytes))
        store_value(l, site_in_buffer(l, op, access, 2, ACCESS_WRITE), type, operand(l, op, 0));
    return (Scalars){0};
}

// The operands are the value, [the one to compare with,] and then those of a load. Out of range, it
// gives zero and writes nothing.
static Scalars update_buffer(Lowering *l, const Operation *op) {
    AtomicUpdate update = {op->rule->detail, op->rule->primitive == OP_EQ, 0};
    BufferAccess access = {.descriptor = settled_bits(l, op, 1 + update.compares)};
    if (!fits_buffer(l, LLVMTypeOf(op->handle), &access.bytes))
        return poison_of(l, op->shape);
    Site site = site_in_buffer(l, op, access, 2 + update.compares, ACCESS_READ | ACCESS_WRITE);
    unsure_if(
        l,
        both(l, site.when, is_nonzero(l, binary_with(l, OP_AND, site.address, access.bytes - 1))),
        "a misaligned access to a buffer");
    note_other_threads(l);
    return (Scalars){update_memory(l, op, site, update).at, op->shape->count};
}

// The operands are the resource, the place in LDS, the size, [the index,] the two offsets, and an
// offset for both sides. Each lane has a dword there, or four.
static Scalars load_buffer_to_lds(Lowering *l, const Operation *op) {
    BufferAccess access = {settled_bits(l, op, 0), .bytes = immediate(op, 2),
                           .immediate = immediate(op, LLVMGetNumArgOperands(op->handle) - 2)};
    if (access.bytes < 4 || access.bytes > 16) {
        unsupported(l, "a load to LDS of less than a dword");
        return (Scalars){0};
    }
    LLVMTypeRef type = LLVMVectorType(
        LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(op->handle))), access.bytes / 4);
    Scalars value = load_value(l, site_in_buffer(l, op, access, 3, ACCESS_READ), type);
    Scalar place = settled_operand(l, op, 1).at[0];
    unsure_if(l, differ(l, place.value, unary(l, OP_READ_FIRST, place.value)),
              "a load to LDS whose base differs between lanes");
    Reg step = binary_with(l, OP_ADD, binary_with(l, OP_MUL, lane_id(l), access.bytes > 4 ? 16 : 4),
                           access.immediate);
    place.value = binary(l, OP_ADD, place.value, step);
    AccessRequest request = {LLVMGetOperand(op->handle, 1),
                             place,
                             constant(l, 64, access.bytes),
                             1,
                             ACCESS_WRITE,
                             l->yes};
    store_value(l, open_site(l, request), type, value);
    return (Scalars){0};
}

// The analyses take those that reach memory, or let a pointer out, for calls of an unknown
// function.
#define ESCAPING(handler) {LLVMCall, .whole = handler, .properties = RULE_SETTLES | RULE_OPAQUE}

#define UPDATE(name, test, kind)                                                                   \
    {                                                                                              \
        "llvm.amdgcn.*.buffer.atomic." name ".*", {                                                \
            LLVMCall, NULL, NULL, update_buffer, test, LLVMAtomicRMWBinOp##kind,                   \
                RULE_SETTLES | RULE_OPAQUE                                                         \
        }                                                                                          \
    }

const Rule *buffer_rule(const char *name) {
    static const struct {
        const char *pattern;
        Rule rule;
    } rules[] = {
        {"llvm.amdgcn.make.buffer.rsrc*", ESCAPING(make_resource)},
        {"llvm.amdgcn.*.buffer.load.lds", ESCAPING(load_buffer_to_lds)},
        {"llvm.amdgcn.*buffer.load.*", ESCAPING(load_buffer)},
        {"llvm.amdgcn.*buffer.store.*", ESCAPING(store_buffer)},
        UPDATE("swap", 0, Xchg),
        UPDATE("cmpswap", OP_EQ, Xchg),
        UPDATE("add", 0, Add),
        UPDATE("sub", 0, Sub),
        UPDATE("and", 0, And),
        UPDATE("or", 0, Or),
        UPDATE("xor", 0, Xor),
        UPDATE("smin", 0, Min),
        UPDATE("smax", 0, Max),
        UPDATE("umin", 0, UMin),
        UPDATE("umax", 0, UMax),
        UPDATE("inc", 0, UIncWrap),
        UPDATE("dec", 0, UDecWrap),
        UPDATE("fadd", 0, FAdd),
        UPDATE("fmin", 0, FMin),
        UPDATE("fmax", 0, FMax),
    };
    for (size_t i = 0; strstr(name, "buffer.") && !strstr(name, ".format") &&
                       !strstr(name, ".clamp.") && i < G_N_ELEMENTS(rules);
         i++)
        if (g_pattern_match_simple(rules[i].pattern, name))
            return &rules[i].rule;
    return NULL;
}
