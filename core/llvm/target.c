#include "core/llvm/target.h"

#include "core/support/error.h"
#include "core/support/process.h"

#include <llvm-c/Core.h>

static LLVMTargetRef find_target(const char *triple, GError **error) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    LLVMTargetRef target = NULL;
    char *message = NULL;
    if (!LLVMGetTargetFromTriple(triple, &target, &message))
        return target;
    LLVMDisposeMessage(message);
    fail_with(error, ERROR_BAD_INPUT, "LLVM has no target for the triple '%s'", triple);
    return NULL;
}

LLVMTargetMachineRef target_machine(const TargetSpec *spec, GError **error) {
    static GHashTable *machines;
    if (!machines)
        machines = g_hash_table_new(g_str_hash, g_str_equal);
    const char *cpu = spec->cpu ? spec->cpu : "", *features = spec->features ? spec->features : "";
    g_autofree char *key = g_strdup_printf("%s %s %s %d %d", spec->triple, cpu, features,
                                           spec->level, spec->global_isel);
    LLVMTargetMachineRef machine = g_hash_table_lookup(machines, key);
    if (machine)
        return machine;
    LLVMTargetRef target = find_target(spec->triple, error);
    if (!target)
        return NULL;
    machine = LLVMCreateTargetMachine(target, spec->triple, cpu, features, spec->level,
                                      LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMSetTargetMachineAsmVerbosity(machine, true);
    if (spec->global_isel)
        LLVMSetTargetMachineGlobalISel(machine, true);
    g_hash_table_insert(machines, g_steal_pointer(&key), machine);
    return machine;
}

char *target_data_layout(const char *triple) {
    LLVMTargetMachineRef machine = target_machine(&(TargetSpec){.triple = triple}, NULL);
    if (!machine)
        return NULL;
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    char *message = LLVMCopyStringRepOfTargetData(layout), *text = g_strdup(message);
    LLVMDisposeMessage(message);
    LLVMDisposeTargetData(layout);
    return text;
}

const char *target_triple_for_cpu(const char *cpu, bool has_shaders) {
    if (!cpu || !g_str_has_prefix(cpu, "gfx"))
        return "";
    return has_shaders ? "amdgcn-amd-amdpal" : "amdgcn-amd-amdhsa";
}

bool text_has_shaders(const char *ir) {
    return g_regex_match_simple("amdgpu_[vgpchle]s\\b", ir, G_REGEX_RAW, 0);
}

static bool is_shader(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUCSCallConv) ||
           convention == LLVMAMDGPUHSCallConv || convention == LLVMAMDGPULSCallConv ||
           convention == LLVMAMDGPUESCallConv;
}

const char *target_triple_of(LLVMModuleRef module, const char *cpu) {
    if (*LLVMGetTarget(module))
        return LLVMGetTarget(module);
    bool has_shaders = false;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        has_shaders |= is_shader(f);
    return target_triple_for_cpu(cpu, has_shaders);
}

static int make_machine(void *spec, GString *reply G_GNUC_UNUSED) {
    const TargetSpec *wanted = spec;
    LLVMTargetRef target = find_target(wanted->triple, NULL);
    return !LLVMCreateTargetMachine(target, wanted->triple, wanted->cpu, "", wanted->level,
                                    LLVMRelocDefault, LLVMCodeModelDefault);
}

bool target_check_cpu(const char *triple, const char *cpu, GError **error) {
    g_auto(ProcessResult) result = {0};
    if (!*triple)
        triple = "amdgcn--";
    if (!find_target(triple, error) ||
        !process_call(make_machine, &(TargetSpec){.triple = triple, .cpu = cpu}, NULL, &result,
                      error))
        return false;
    return (process_succeeded(&result) && !result.errors->len) ||
           fail_with(error, ERROR_BAD_INPUT, "unknown processor '%s' for %s", cpu, triple);
}
