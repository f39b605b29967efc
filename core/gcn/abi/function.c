#include "core/gcn/abi/function.h"

#include "core/gcn/abi/kernarg.h"
#include "core/gcn/read/link.h"
#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"

#include <string.h>

static Convention guess_convention(const MachineFunction *code) {
    if (code->descriptor.kind)
        return CONVENTION_KERNEL;
    VEC_EACH (block, code->blocks)
        if (block->end > block->first && block->exit != LEAVES_FAR &&
            !strcmp(code->instructions.at[block->end - 1].opcode->name, "s_setpc_b64"))
            return CONVENTION_FUNCTION;
    return CONVENTION_SHADER;
}

const OutsideCallee *gcn_outside_callee(const GcnFunction *function, const char *name) {
    VEC_EACH (callee, function->outside)
        if (!g_strcmp0(callee->stand_in.name, name))
            return callee;
    return NULL;
}

static bool add_outside_callee(GcnFunction *function, LLVMValueRef call, GError **error) {
    LLVMValueRef named = direct_callee(call);
    if (gcn_outside_callee(function, named ? value_name(named) : NULL))
        return true;
    Arena arena = {0};
    Layout layout = layout_of(LLVMGetGlobalParent(instruction_function(call)), &arena);
    VEC_PUSH(function->outside, (OutsideCallee){.stand_in = stand_in_for(&layout, call)});
    layout_clear(&layout);
    arena_clear(&arena);
    return signature_read_call(call, &VEC_LAST(function->outside).signature, error);
}

static bool read_calls(GcnFunction *function, LLVMValueRef source, KnownCalls *known,
                       GError **error) {
    g_auto(ValueList) instructions = function_instructions(source);
    VEC_EACH (instruction, instructions) {
        if (needs_stand_in(*instruction) && !add_outside_callee(function, *instruction, error))
            return false;
        if (!LLVMIsAICmpInst(*instruction) || LLVMGetICmpPredicate(*instruction) != LLVMIntEQ ||
            !LLVMIsAFunction(LLVMGetOperand(*instruction, 1)))
            continue;
        const char *name = value_name(LLVMGetOperand(*instruction, 1));
        if (!g_ptr_array_find(known->pointees, name, NULL))
            g_ptr_array_add(known->pointees, (char *)name);
    }
    VEC_EACH (callee, function->outside)
        if (callee->stand_in.name)
            g_ptr_array_add(known->outside, (char *)callee->stand_in.name);
    known->has_indirect = known->pointees->len || gcn_outside_callee(function, NULL);
    return true;
}

GcnFunction *gcn_function_read(const Assembly *assembly, FunctionRequest request,
                               LLVMValueRef source, GError **error) {
    g_autoptr(GcnFunction) function = g_new0(GcnFunction, 1);
    function->has_source = source;
    if (source) {
        if (!signature_read(source, &function->signature, error))
            return NULL;
        const char *cpu = string_attribute(source, "target-cpu");
        request.cpu = cpu && g_str_has_prefix(cpu, "gfx") ? cpu : NULL;
        if (function->signature.wave_size)
            request.wave_size = function->signature.wave_size;
    }
    if (!(function->code = machine_function_read(assembly, &request, error)))
        return NULL;
    if (!source)
        function->signature = signature_default(guess_convention(function->code));
    else if (function->signature.convention == CONVENTION_KERNEL)
        kernarg_follow_metadata(&function->signature, &function->code->descriptor);
    g_autoptr(GPtrArray) outside = g_ptr_array_new(), pointees = g_ptr_array_new();
    KnownCalls known = {outside, pointees, false};
    return (!source || read_calls(function, source, &known, error)) &&
                   machine_function_link(function->code, assembly, request, &known, error)
               ? g_steal_pointer(&function)
               : NULL;
}

void gcn_function_free(GcnFunction *function) {
    if (!function)
        return;
    signature_clear(&function->signature);
    VEC_EACH (callee, function->outside)
        signature_clear(&callee->signature);
    VEC_FREE(function->outside);
    machine_function_free(function->code);
    g_free(function);
}
