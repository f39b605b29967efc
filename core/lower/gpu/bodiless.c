// Against machine code, the IR's side of a call whose callee has no body.
#include "core/lower/gpu/gpu.h"

#include "core/llvm/kinds.h"
#include "core/lower/ir/stand_in.h"

static bool has_extension(const Operation *op, unsigned index, const char *name) {
    LLVMValueRef callee = direct_callee(op->handle);
    return LLVMGetCallSiteEnumAttribute(op->handle, index + 1, attribute_kind(name)) ||
           (callee && LLVMGetEnumAttributeAtIndex(callee, index + 1, attribute_kind(name)));
}

// The back end places locals, so their addresses are not compared.
static void pass_operand(Lowering *l, const Operation *op, WaveCall *call, unsigned index,
                         bool is_lent) {
    AttributeFlags flags = attributes_of(l->layout, op->handle, index + 1).flags;
    bool is_signed = has_extension(op, index, "signext");
    bool extends = is_signed || has_extension(op, index, "zeroext");
    Scalars scalars = operand(l, op, index);
    for (Scalar *it = scalars.at; it < scalars.at + scalars.count; it++) {
        if (it->object)
            poison_if(l, it, is_local_object(l, LLVMGetOperand(op->handle, index), it->object));
        if (is_lent || flags & ATTR_BYVAL)
            *it = scalar_of(l, it->type, constant_like(l, it->value, 0));
        else if (flags & ATTR_INREG)
            unsure_if(l, differ(l, it->value, unary(l, OP_READ_FIRST, it->value)),
                      "an inreg argument that differs between lanes");
        if (extends && it->type.width < 32)
            it->value = wave_resize(&l->builder, it->value, 32, is_signed);
        stand_in_pass(&l->builder, call, it->value, it->poison, NULL);
    }
}

static Site lent_site(Lowering *l, const Operation *op, unsigned index, unsigned bytes,
                      AccessKind kind) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, index);
    Scalar pointer = value_defined(l, handle, "a callee's access at a poison address").at[0];
    return open_site(l, (AccessRequest){handle, pointer, constant(l, 64, bytes), 1, kind, l->yes});
}

static void pass_memory(Lowering *l, const Operation *op, WaveCall *call, unsigned index,
                        unsigned bytes) {
    Site start = lent_site(l, op, index, bytes, ACCESS_READ);
    for (unsigned at = 0; at < bytes; at++) {
        Site site = site_at(l, start, constant(l, 64, at));
        Reg object = load_plane(l, &site, PLANE_PROVENANCE, 1);
        Reg is_open = both(l, is_at_least(l, object, OBJECT_FIRST_ESCAPED),
                           invert(l, equals(l, object, OBJECT_WILD)));
        is_open = either(l, is_open, load_plane(l, &site, PLANE_POISON, 1));
        is_open = either(l, is_open, load_plane(l, &site, PLANE_UNDEF, 1));
        is_open = either(l, is_open, load_plane(l, &site, PLANE_FROM_UNDEF, 1));
        stand_in_pass(&l->builder, call, load_plane(l, &site, PLANE_DATA, 1), is_open,
                      stand_in_memory_role(&l->builder, index, at));
    }
}

static void pass_id(Lowering *l, const Operation *op, WaveCall *call, unsigned id) {
    const char *name =
        format_text(l->pair, "amdgcn.%s.id.%c", id < 3 ? "workitem" : "workgroup", "xyz"[id % 3]);
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(op->handle)));
    Operation read = {op->handle, find_rule(launch_rules, 0, name),
                      .shape = shape_of(l->layout, type)};
    stand_in_pass(&l->builder, call, read.rule->whole(l, &read).at[0].value, 0,
                  stand_in_id_role(id));
}

// What it writes is no pointer. Returns the results that are left.
static const WaveScalar *write_memory(Lowering *l, const Operation *op, unsigned index,
                                      unsigned bytes, const WaveScalar *results) {
    Site start = lent_site(l, op, index, bytes, ACCESS_WRITE);
    for (unsigned at = 0; at < bytes; at++, results++) {
        Site site = site_at(l, start, constant(l, 64, at));
        store_cells(l, &site, 1,
                    (Cells){{[PLANE_DATA] = results->value,
                             [PLANE_POISON] = results->poison,
                             [PLANE_PROVENANCE] = constant(l, OBJECT_WIDTH, OBJECT_NONE)}});
    }
    return results;
}

static Reg callee_address(Lowering *l, const Operation *op) {
    if (direct_callee(op->handle))
        return 0;
    Reg address =
        value_defined(l, LLVMGetCalledValue(op->handle), "call of poison or undef").at[0].value;
    undefined_if(l, equals(l, address, 0), "call of null");
    return resize(l, address, 64);
}

// A pointer that it gives leads to global memory that anyone may reach, or nowhere.
static void confine_pointers(Lowering *l, Scalars results) {
    for (Scalar *it = results.at; it < results.at + results.count; it++) {
        if (!it->object)
            continue;
        Reg is_unreachable = it->type.format != SPACE_GLOBAL
                                 ? l->yes
                                 : either(l, is_at_least(l, it->object, OBJECT_FIRST_NOALIAS),
                                          is_in_an_aperture(l, resize(l, it->value, 64)));
        it->object = pick(l, is_unreachable, constant(l, OBJECT_WIDTH, OBJECT_NONE), it->object);
    }
}

static void doubt_promises(Lowering *l, const Operation *op) {
    if (attributes_of(l->layout, op->handle, LLVMAttributeFunctionIndex).flags &
        (ATTR_RETURNS_TWICE | ATTR_UNKNOWN))
        unsupported(l, "an attribute of the callee that has no model");
    if (attributes_of(l->layout, op->handle, LLVMAttributeReturnIndex).flags & ATTR_NOALIAS ||
        metadata_named(op->handle, "noalias") || metadata_named(op->handle, "tbaa") ||
        metadata_named(op->handle, "callees"))
        doubt(l, "what it promises of a callee with no body");
}

static Scalars call_stand_in(Lowering *l, const Operation *op) {
    StandIn callee = stand_in_for(l->layout, op->handle);
    doubt_promises(l, op);
    if (callee.is_ambiguous) {
        unsure_if(l, l->yes, "a call that the machine code cannot tell from one of another type");
        return poison_of(l, op->shape);
    }
    WaveCall call = stand_in_begin(&l->builder, &callee);
    unsigned count = LLVMGetNumArgOperands(op->handle), pointers = MIN(count, STAND_IN_POINTERS);
    for (unsigned i = 0; i < count; i++)
        pass_operand(l, op, &call, i, stand_in_borrows(&callee, i));
    for (unsigned i = 0; i < pointers; i++)
        if (callee.read[i])
            pass_memory(l, op, &call, i, callee.read[i]);
    EACH_LANE (id, callee.ids)
        pass_id(l, op, &call, id);
    Scalars results = add_results(l, &call, op->shape);
    for (unsigned i = 0; i < pointers; i++)
        for (unsigned at = 0; at < callee.written[i]; at++)
            add_result(l, &call, integer_type(8));
    stand_in_finish(&l->builder, &call, callee_address(l, op), l->yes);

    const WaveScalar *bytes = call.results.count ? call.results.at + results.count : NULL;
    for (unsigned i = 0; i < pointers; i++)
        if (callee.written[i])
            bytes = write_memory(l, op, i, callee.written[i], bytes);
    confine_pointers(l, results);
    if (callee.returned >= 0)
        results = regroup(l, operand(l, op, callee.returned), op->shape);
    for (uint32_t i = 0; i < results.count; i++)
        results.at[i] = apply_value_flags(l, op->flags, results.at[i]);
    return results;
}

const Rule bodiless_call_rule = {LLVMCall, .whole = call_stand_in,
                                 .properties = RULE_SETTLES | RULE_OPAQUE};
