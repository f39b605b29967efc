#include "core/gcn/abi/function.h"

#include "core/gcn/abi/kernarg.h"
#include "core/gcn/read/link.h"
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
    return machine_function_link(function->code, assembly, request, error)
               ? g_steal_pointer(&function)
               : NULL;
}

void gcn_function_free(GcnFunction *function) {
    if (!function)
        return;
    signature_clear(&function->signature);
    machine_function_free(function->code);
    g_free(function);
}
