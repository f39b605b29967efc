#include "core/llvm/compile.h"

#include "core/llvm/module.h"
#include "core/support/error.h"
#include "core/support/file.h"

#include <llvm-c/Support.h>

enum { LONGEST_COMPLAINT = 400 };

// The value of "-name=value" or "-name value", with one dash or two; advances *at past the latter.
static const char *flag_value(char ***at, const char *name) {
    const char *flag = **at + strspn(**at, "-");
    if (flag == **at || !g_str_has_prefix(flag, name))
        return NULL;
    const char *rest = flag + strlen(name);
    if (*rest == '=')
        return rest + 1;
    return !*rest && (*at)[1] ? *++*at : NULL;
}

static void replace(char **field, char *value) {
    g_free(*field);
    *field = value;
}

static bool take_known_flag(char ***at, LlcArgs *args) {
    const char *flag = **at + strspn(**at, "-"), *value;
    if ((value = flag_value(at, "mcpu")))
        replace(&args->cpu, g_strdup(value));
    else if ((value = flag_value(at, "mtriple")))
        replace(&args->triple, g_strdup(value));
    else if ((value = flag_value(at, "mattr")))
        replace(&args->features,
                args->features ? g_strjoin(",", args->features, value, NULL) : g_strdup(value));
    else if (flag != **at && flag[0] == 'O' && flag[1] >= '0' && flag[1] <= '3' && !flag[2])
        args->level = (LLVMCodeGenOptLevel)(flag[1] - '0');
    else if (g_str_equal(flag, "global-isel") || g_str_equal(flag, "global-isel=1"))
        args->global_isel = true;
    else
        return false;
    return true;
}

static void add_default(GStrvBuilder *all, char **field, const char *flag, const char *value) {
    if (*field || !value)
        return;
    *field = g_strdup(value);
    g_autofree char *argument = g_strconcat(flag, value, NULL);
    g_strv_builder_add(all, argument);
}

// A wave size that the toolchain fixes also holds beside the user's own -mattr.
static void add_wave_size(GStrvBuilder *all, LlcArgs *args, const char *features) {
    if (!features || !strstr(features, "wavefrontsize") || strstr(args->features, "wavefrontsize"))
        return;
    replace(&args->features, g_strjoin(",", args->features, features, NULL));
    g_autofree char *argument = g_strconcat("-mattr=", features, NULL);
    g_strv_builder_add(all, argument);
}

bool llc_args_parse(const char *text, const Toolchain *toolchain, LlcArgs *args, GError **error) {
    *args = (LlcArgs){.level = LLVMCodeGenLevelDefault};
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) problem = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, &problem) &&
        !g_error_matches(problem, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
        return fail_with(error, ERROR_BAD_INPUT, "bad llc arguments: %s", problem->message);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_autoptr(GStrvBuilder) others = g_strv_builder_new();
    for (char **at = words; at && *at; at++)
        g_strv_builder_add(all, *at);
    for (char **at = words; at && *at; at++)
        if (!take_known_flag(&at, args))
            g_strv_builder_add(others, *at);
    add_default(all, &args->cpu, "-mcpu=", toolchain->cpu);
    add_default(all, &args->features, "-mattr=", toolchain->features);
    add_wave_size(all, args, toolchain->features);
    args->all = g_strv_builder_end(all);
    args->others = g_strv_builder_end(others);
    if (args->features)
        args->wave_size = strstr(args->features, "+wavefrontsize64")   ? 64
                          : strstr(args->features, "+wavefrontsize32") ? 32
                                                                       : 0;
    return true;
}

void llc_args_clear(LlcArgs *args) {
    g_strfreev(args->all);
    g_strfreev(args->others);
    g_free(args->triple);
    g_free(args->cpu);
    g_free(args->features);
    *args = (LlcArgs){0};
}

// Many of llc's options belong to the program, not to the library, which would ignore them.
// Nor does the library know all passes by name.
static bool library_has_option(const char *argument) {
    static const char *const prefixes[] = {"start-after=amdgpu-", "start-before=amdgpu-", "amdgpu-",
                                           "verify-machineinstrs", "global-isel-abort="};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (argument[0] == '-' && g_str_has_prefix(argument + strspn(argument, "-"), prefixes[i]))
            return true;
    return false;
}

// Whether this process now has exactly these global options.
static bool adopt_options(GStrv options) {
    static GStrv adopted;
    if (adopted)
        return g_strv_equal((const char *const *)adopted, (const char *const *)options);
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, "llc");
    for (char **option = options; *option; option++) {
        if (!library_has_option(*option))
            return false;
        g_ptr_array_add(argv, *option);
    }
    adopted = g_strdupv(options);
    if (*options)
        LLVMParseCommandLineOptions((int)argv->len, (const char *const *)argv->pdata, NULL);
    return true;
}

static GPtrArray *llc_command(const GString *input, const LlcArgs *args,
                              const Toolchain *toolchain) {
    GPtrArray *argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, toolchain->llc ? g_strdup(toolchain->llc) : toolchain_bundled("llc"));
    for (char **argument = args->all; *argument; argument++)
        g_ptr_array_add(argv, g_strdup(*argument));
    if (!args->triple && !bytes_are_bitcode(input->str, input->len) &&
        !strstr(input->str, "target triple")) {
        const char *triple = target_triple_for_cpu(args->cpu, text_has_shaders(input->str));
        if (*triple)
            g_ptr_array_add(argv, g_strconcat("-mtriple=", triple, NULL));
    }
    g_ptr_array_add(argv, NULL);
    return argv;
}

static char *run_llc(const GString *input, const LlcArgs *args, const Toolchain *toolchain,
                     GError **error) {
    g_autoptr(GPtrArray) argv = llc_command(input, args, toolchain);
    return toolchain_run((const char *const *)argv->pdata, input, toolchain->timeout, error);
}

char *compile_with_log(const GString *input, const char *llc_args, const char *const *more,
                       const Toolchain *toolchain) {
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(llc_args, toolchain, &args, NULL))
        return NULL;
    g_autoptr(GPtrArray) argv = llc_command(input, &args, toolchain);
    for (; *more; more++)
        g_ptr_array_insert(argv, (int)argv->len - 1, g_strdup(*more));
    g_auto(ProcessResult) result = {0};
    bool ran = process_run((const char *const *)argv->pdata, input,
                           &(ProcessLimits){.timeout = toolchain->timeout}, &result, NULL);
    return ran && process_succeeded(&result)
               ? g_strconcat(result.output->str, result.errors->str, NULL)
               : NULL;
}

// Some AMDGPU passes read the global option, not the target machine's.
static void set_selector(bool global_isel) {
    static bool current;
    if (global_isel != current)
        LLVMParseCommandLineOptions(
            2, (const char *[]){"llc", global_isel ? "-global-isel=1" : "-global-isel=0"}, NULL);
    current = global_isel;
}

// Consumes the module.
static char *emit(LLVMModuleRef module, const LlcArgs *args, GError **error) {
    g_autofree char *triple =
        g_strdup(args->triple ? args->triple : target_triple_of(module, args->cpu));
    TargetSpec spec = {triple, args->cpu, args->features, args->level, args->global_isel};
    LLVMTargetMachineRef machine = NULL;
    if (*triple)
        machine = target_machine(&spec, error);
    else
        fail_with(error, ERROR_BAD_INPUT, "the module names no target: add -mcpu or -mtriple");
    char *assembly = NULL;
    if (machine) {
        set_selector(args->global_isel);
        LLVMSetTarget(module, triple);
        LLVMMemoryBufferRef buffer = NULL;
        char *message = NULL;
        Diagnostics diagnostics;
        diagnostics_begin(&diagnostics, LLVMGetModuleContext(module));
        if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message,
                                                &buffer))
            fail_with(error, ERROR_BAD_INPUT, "llc: %s", message);
        if (diagnostics_end(&diagnostics, "llc", error) && !message)
            assembly = g_strndup(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        LLVMDisposeMessage(message);
        LLVMDisposeMemoryBuffer(buffer);
    }
    LLVMDisposeModule(module);
    return assembly;
}

char *compile_module(LLVMModuleRef module, const char *llc_args, const Toolchain *toolchain,
                     GError **error) {
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(llc_args, toolchain, &args, error))
        return NULL;
    if (!toolchain->llc && adopt_options(args.others))
        return emit(LLVMCloneModule(module), &args, error);
    g_autofree char *text = module_text(module);
    g_autoptr(GString) input = g_string_new(text);
    return run_llc(input, &args, toolchain, error);
}

char *compile_text(const GString *input, const char *llc_args, const Toolchain *toolchain,
                   GError **error) {
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(llc_args, toolchain, &args, error))
        return NULL;
    if (toolchain->llc || !adopt_options(args.others))
        return run_llc(input, &args, toolchain, error);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    LLVMModuleRef module = module_parse(context, input->str, input->len, "<stdin>", error);
    return module ? emit(module, &args, error) : NULL;
}

bool compile_check(const char *llc_args, const Toolchain *toolchain, GError **error) {
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(llc_args, toolchain, &args, error))
        return false;
    const char *triple = args.triple ? args.triple : "amdgcn-amd-amdhsa";
    if (!toolchain->llc && args.cpu && !target_check_cpu(triple, args.cpu, error))
        return false;
    if (!toolchain->llc && !*args.others)
        return true;
    g_autoptr(GString) empty = g_string_new(NULL);
    g_string_printf(empty, "target triple = \"%s\"\n", triple);
    g_autoptr(GError) problem = NULL;
    g_autofree char *assembly = run_llc(empty, &args, toolchain, &problem);
    if (!assembly)
        return fail_with(error, ERROR_BAD_INPUT, "bad llc arguments '%s': %.*s", llc_args,
                         LONGEST_COMPLAINT, problem->message);
    // llc goes on with a generic processor, which the assembly's target then names.
    return !args.cpu || !strstr(assembly, ".amdgcn_target") || strstr(assembly, args.cpu) ||
           !toolchain->llc ||
           fail_with(error, ERROR_BAD_INPUT, "%s does not know the processor '%s'", toolchain->llc,
                     args.cpu);
}
