#include "validator/reduce/trial.h"

#include "core/llvm/compile.h"
#include "core/llvm/dialect.h"
#include "core/llvm/names.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/target.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/hazard/hazard.h"
#include "validator/machine/machine.h"

#include <llvm/Config/llvm-config.h>
#include <sys/time.h>

enum { OLDEST_LLVM = 15 };

bool subject_find_version(Subject *subject, GError **error) {
    const char *programs[] = {subject->passes ? subject->toolchain.opt : NULL,
                              subject->llc_args ? subject->toolchain.llc : NULL};
    subject->llvm_version = LLVM_VERSION_MAJOR;
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *version = programs[i] ? toolchain_version(programs[i], error) : NULL;
        if (programs[i] && !version)
            return false;
        if (version && strtoul(version, NULL, 10) < OLDEST_LLVM)
            return fail_with(error, ERROR_BAD_INPUT, "%s is LLVM %s; this needs %d or later",
                             programs[i], version, OLDEST_LLVM);
        if (version)
            subject->llvm_version = MIN(subject->llvm_version, strtoul(version, NULL, 10));
    }
    return true;
}

bool subject_check(const Subject *subject, const char *triple, GError **error) {
    const Toolchain *toolchain = &subject->toolchain;
    // Another LLVM may know processors that the linked one does not.
    bool knows_cpus = triple && !toolchain->opt && !toolchain->llc;
    return (!toolchain->cpu || !knows_cpus || target_check_cpu(triple, toolchain->cpu, error)) &&
           (!subject->passes ||
            pipeline_check(subject->passes, "amdgcn-amd-amdhsa", toolchain, error)) &&
           (!subject->llc_args || compile_check(subject->llc_args, toolchain, error));
}

static bool blame_passes(const Subject *subject, const GError *problem, GError **error) {
    g_set_error(error, COMPILER_ERROR, COMPILER_INVALID_IR, "'%s' made invalid IR\n%s",
                subject->passes, problem->message);
    return false;
}

// An external opt gets the text as it is, since printing the module would bring newer syntax.
static bool run_passes(GString *text, const Subject *subject, Compiled *compiled, GError **error) {
    g_autoptr(GError) problem = NULL;
    if (!subject->toolchain.opt) {
        compiled->target = LLVMCloneModule(compiled->source);
        return pipeline_run(&compiled->target, subject->passes, &subject->toolchain, error) &&
               (module_verify(compiled->target, &problem) || blame_passes(subject, problem, error));
    }
    g_autofree char *output = pipeline_run_text(text, subject->passes, &subject->toolchain, error);
    if (!output)
        return false;
    g_string_assign(text, output);
    compiled->target = module_parse_like(LLVMGetModuleContext(compiled->source), text->str,
                                         text->len, "<opt's output>", compiled->source, error);
    return compiled->target;
}

static bool run_llc(GString *text, const Subject *subject, Compiled *compiled, GError **error) {
    g_autoptr(LLVMModule) input = g_steal_pointer(&compiled->target);
    if (!subject->toolchain.llc) {
        compiled->assembly_text = compile_module(input ? input : compiled->source,
                                                 subject->llc_args, &subject->toolchain, error);
        return compiled->assembly_text;
    }
    if (input && !subject->toolchain.opt) {
        g_autofree char *printed = module_text(input);
        dialect_restrict(g_string_assign(text, printed), subject->llvm_version);
    }
    compiled->assembly_text = compile_text(text, subject->llc_args, &subject->toolchain, error);
    return compiled->assembly_text;
}

static bool read_assembly(const Subject *subject, Compiled *compiled, GError **error) {
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(subject->llc_args, &subject->toolchain, &args, error))
        return false;
    compiled->cpu = g_steal_pointer(&args.cpu);
    compiled->features = g_strdup(args.features ? args.features : "");
    compiled->wave_size = args.wave_size;
    compiled->assembly = assembly_parse(compiled->assembly_text, strlen(compiled->assembly_text),
                                        "<llc's output>", compiled->cpu, error);
    return compiled->assembly;
}

bool trial_compile(LLVMContextRef context, const char *text, size_t size, const Subject *subject,
                   Compiled *compiled, GError **error) {
    bool is_external = subject->toolchain.opt || subject->toolchain.llc;
    g_autoptr(GString) current = is_external ? g_string_new_len(text, (gssize)size) : NULL;
    double started = clock_now();
    *compiled = (Compiled){.source = module_parse(context, text, size, "<program>", error)};
    bool done = compiled->source &&
                (!subject->passes || run_passes(current, subject, compiled, error)) &&
                (!subject->llc_args || run_llc(current, subject, compiled, error));
    compiled->compiler_seconds = clock_now() - started;
    return done && (!subject->llc_args || read_assembly(subject, compiled, error));
}

bool trial_read_pair(LLVMContextRef context, const char *text, const char *after,
                     const Subject *subject, Compiled *compiled, GError **error) {
    *compiled = (Compiled){.source = module_parse(context, text, strlen(text), "<before>", error)};
    if (!compiled->source)
        return false;
    if (subject->llc_args) {
        compiled->assembly_text = g_strdup(after);
        return read_assembly(subject, compiled, error);
    }
    return (compiled->target = module_parse_like(context, after, strlen(after), "<after>",
                                                 compiled->source, error));
}

static void check_hazards(LLVMValueRef function, const CheckOptions *options, CheckResult *result) {
    g_auto(CheckResult) hazards = {0};
    hazard_check_function(function, options, &hazards);
    if (hazards.verdict != VERDICT_HAZARD)
        return;
    check_result_clear(result);
    *result = hazards;
    hazards = (CheckResult){0};
}

void trial_check(const Compiled *compiled, LLVMValueRef function, const Subject *subject,
                 CheckResult *result) {
    const char *name = value_name(function);
    CheckOptions options = subject->check;
    options.cpu = compiled->cpu ? compiled->cpu : subject->toolchain.cpu;
    options.llc_args = subject->llc_args;
    options.llc_features = compiled->features;
    if (compiled->wave_size)
        options.wave_size = compiled->wave_size;
    g_autoptr(GError) error = NULL;
    LLVMValueRef target = compiled->target ? LLVMGetNamedFunction(compiled->target, name) : NULL;
    if (compiled->assembly)
        check_machine(function, compiled->assembly, &options, result, &error);
    else if (target && !LLVMIsDeclaration(target))
        check_functions(function, target, &options, result, &error);
    else
        fail_with(&error, ERROR_UNSUPPORTED, "the passes removed the function");
    if (error)
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", error->message);
    else if (subject->hazards && target && result->verdict != VERDICT_WRONG)
        check_hazards(target, &options, result);
}

void compiled_clear(Compiled *compiled) {
    g_clear_pointer(&compiled->assembly, assembly_free);
    g_clear_pointer(&compiled->source, LLVMDisposeModule);
    g_clear_pointer(&compiled->target, LLVMDisposeModule);
    g_clear_pointer(&compiled->assembly_text, g_free);
    g_clear_pointer(&compiled->cpu, g_free);
    g_clear_pointer(&compiled->features, g_free);
}

Fault fault_of_error(const GError *error) {
    if (error->domain != COMPILER_ERROR)
        return FAULT_REJECTED;
    return error->code == COMPILER_CRASHED ? FAULT_CRASH
           : error->code == COMPILER_HUNG  ? FAULT_HANG
                                           : FAULT_INVALID_IR;
}

void trial_result_clear(TrialResult *trial) {
    g_free(trial->function);
    g_free(trial->after);
    g_free(trial->message);
    check_result_clear(&trial->result);
    *trial = (TrialResult){0};
}

void trial_limit_time(double seconds) {
    long microseconds = (long)(seconds * G_USEC_PER_SEC);
    struct itimerval limit = {
        .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
    setitimer(ITIMER_PROF, &limit, NULL);
}
