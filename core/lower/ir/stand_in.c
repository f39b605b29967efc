#include "core/lower/ir/stand_in.h"

#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"

#include <string.h>

bool needs_stand_in(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) ||
        LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction)))
        return false;
    LLVMValueRef called = LLVMGetCalledValue(instruction), callee = direct_callee(instruction);
    return callee ? LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) &&
                        LLVMGetFunctionCallConv(callee) == LLVMGetInstructionCallConv(instruction)
                  : !LLVMIsAConstant(called) && !LLVMIsAInlineAsm(called);
}

// The bytes from the pointer to the end of a local that it plainly lies in, or 0.
static uint64_t room_in_local(const Layout *layout, LLVMValueRef pointer) {
    int64_t offset = 0;
    while (
        LLVMIsAAddrSpaceCastInst(pointer) ||
        (LLVMIsAGetElementPtrInst(pointer) && add_constant_offset(layout->data, pointer, &offset)))
        pointer = LLVMGetOperand(pointer, 0);
    if (!LLVMIsAAllocaInst(pointer) || !LLVMIsAConstantInt(LLVMGetOperand(pointer, 0)) ||
        !has_fixed_size(LLVMGetAllocatedType(pointer)))
        return 0;
    uint64_t size = LLVMABISizeOfType(layout->data, LLVMGetAllocatedType(pointer)) *
                    LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 0));
    return (uint64_t)offset < size ? size - offset : 0;
}

static void lend_memory(const Layout *layout, StandIn *callee, LLVMValueRef call, unsigned index,
                        AttributeFlags of_call) {
    LLVMValueRef pointer = LLVMGetOperand(call, index);
    Attributes attributes = attributes_of(layout, call, index + 1);
    AttributeFlags flags = attributes.flags | of_call;
    uint64_t room = 0;
    if (flags & ATTR_BYVAL)
        room = attributes.pointee_bytes;
    else if (LLVMGetTypeKind(LLVMTypeOf(pointer)) == LLVMPointerTypeKind &&
             (address_space_of(pointer) == AS_FLAT || address_space_of(pointer) == AS_PRIVATE))
        room = room_in_local(layout, pointer);
    bool reads = !(flags & (ATTR_NO_READ | ATTR_NO_ARGUMENT_READ | ATTR_INITIALIZES));
    bool writes = !(flags & (ATTR_NO_WRITE | ATTR_NO_ARGUMENT_WRITE | ATTR_BYVAL | ATTR_BYREF));
    callee->read[index] = MIN(callee->read[index], reads ? room : 0);
    callee->written[index] = MIN(callee->written[index], writes ? room : 0);
}

static bool has_attribute(LLVMValueRef call, unsigned index, const char *name) {
    LLVMValueRef callee = direct_callee(call);
    return LLVMGetCallSiteEnumAttribute(call, index, attribute_kind(name)) ||
           (callee && LLVMGetEnumAttributeAtIndex(callee, index, attribute_kind(name)));
}

static bool is_passed_alike(const Layout *layout, LLVMValueRef a, LLVMValueRef b) {
    static const char *const names[] = {"inreg", "zeroext", "signext", "byval", "returned"};
    bool is_alike = LLVMGetCalledFunctionType(a) == LLVMGetCalledFunctionType(b) &&
                    LLVMGetInstructionCallConv(a) == LLVMGetInstructionCallConv(b);
    for (unsigned index = 0; is_alike && index <= LLVMGetNumArgOperands(a); index++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            is_alike &= has_attribute(a, index, names[i]) == has_attribute(b, index, names[i]);
        if (!is_alike || !has_attribute(a, index, "byval"))
            continue;
        Attributes first = attributes_of(layout, a, index),
                   second = attributes_of(layout, b, index);
        is_alike =
            first.pointee_bytes == second.pointee_bytes && first.alignment == second.alignment;
    }
    return is_alike;
}

static void allow_for(const Layout *layout, StandIn *callee, LLVMValueRef call) {
    AttributeFlags flags = attributes_of(layout, call, LLVMAttributeFunctionIndex).flags;
    callee->is_ambiguous |= !is_passed_alike(layout, callee->call, call);
    // An event's log is memory that the module cannot reach.
    callee->is_event &= !(flags & (ATTR_NO_HIDDEN_READ | ATTR_NO_HIDDEN_WRITE));
    callee->reads_memory &= !(flags & (ATTRS_NO_OTHER_READS | ATTR_NO_ARGUMENT_READ));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (i < STAND_IN_POINTERS)
            lend_memory(layout, callee, call, i, flags);
        if (has_attribute(call, i + 1, "returned"))
            callee->returned = i;
    }
}

// llc passes an id unless the call, its callee or a function on the way says that none needs it.
static unsigned ids_given(LLVMValueRef root, LLVMValueRef callee) {
    static const char *const keys[STAND_IN_IDS] = {
        "amdgpu-no-workitem-id-x",  "amdgpu-no-workitem-id-y",  "amdgpu-no-workitem-id-z",
        "amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y", "amdgpu-no-workgroup-id-z"};
    if (!callee || !strstr(LLVMGetTarget(LLVMGetGlobalParent(root)), "amdhsa") ||
        LLVMGetFunctionCallConv(callee) > LLVMColdCallConv ||
        (LLVMGetFunctionCallConv(root) > LLVMColdCallConv && !is_kernel(root)))
        return 0;
    unsigned ids = 0;
    for (unsigned id = 0; id < STAND_IN_IDS; id++) {
        const char *key = keys[id];
        bool is_given = !string_attribute(root, key) && !string_attribute(callee, key);
        for (LLVMUseRef use = LLVMGetFirstUse(callee); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
            is_given &= !call || (!string_attribute(instruction_function(call), key) &&
                                  !LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex,
                                                                  key, strlen(key)));
        }
        ids |= is_given << id;
    }
    return ids;
}

StandIn stand_in_for(const Layout *layout, LLVMValueRef call) {
    LLVMValueRef root = instruction_function(call), named = direct_callee(call);
    StandIn callee = {.name = named ? value_name(named) : NULL,
                      .is_event = true,
                      .reads_memory = true,
                      .ids = ids_given(root, named),
                      .returned = -1};
    memset(callee.read, STAND_IN_BYTES, sizeof callee.read);
    memset(callee.written, STAND_IN_BYTES, sizeof callee.written);
    g_auto(ValueList) instructions = function_instructions(root);
    VEC_EACH (other, instructions) {
        if (!needs_stand_in(*other) || direct_callee(*other) != named)
            continue;
        callee.call = callee.call ? callee.call : *other;
        allow_for(layout, &callee, *other);
    }
    return callee;
}

WaveCall stand_in_begin(WaveBuilder *builder, const StandIn *callee) {
    g_autofree char *text =
        callee->name ? g_strconcat("@", callee->name, NULL) : g_strdup("a function pointer");
    const char *name = wave_intern(builder, text);
    wave_add_caveat(builder, CAVEAT_MODULE, NO_PROOF,
                    "only one of the things that a callee with no body may do is tried");
    return (WaveCall){
        .callee = wave_add_callee(builder->program->interface, (WaveCallee){name, name, false}),
        .reads = callee->is_event && callee->reads_memory ? REACH_EVERYTHING : REACH_NOTHING,
        .is_event = callee->is_event,
        .is_conditional = true};
}

void stand_in_pass(WaveBuilder *builder, WaveCall *call, Reg value, Reg poison, const char *role) {
    VEC_PUSH(call->roles, role);
    VEC_PUSH(call->arguments, {value, poison ? poison : wave_constant(builder, 1, 0), 0,
                               integer_type(wave_width(builder->program, value))});
}

const char *stand_in_memory_role(WaveBuilder *builder, unsigned argument, unsigned byte) {
    g_autofree char *text =
        g_strdup_printf("byte %u differs where argument %u points", byte, argument + 1);
    return wave_intern(builder, text);
}

const char *stand_in_id_role(unsigned id) {
    return id < STAND_IN_IDS / 2 ? "the callee is given another work-item id"
                                 : "the callee is given another workgroup id";
}

void stand_in_finish(WaveBuilder *builder, WaveCall *call, Reg address, Reg when) {
    if (address)
        stand_in_pass(builder, call, address, 0, "another address is called");
    stand_in_pass(builder, call, when, 0, NULL);
    wave_call(builder, *call);
}
