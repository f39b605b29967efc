#include "core/llvm/pipeline.h"

#include "core/llvm/module.h"
#include "core/llvm/pipeline_syntax.h"
#include "core/llvm/target.h"
#include "core/passes/registry.h"
#include "core/support/error.h"

#include <llvm-c/Transforms/PassBuilder.h>

static const double check_timeout = 60;

bool pipeline_has_builtin(const char *passes) {
    for (const char *at = passes; (at = strstr(at, "wc-")); at++)
        if (at == passes || strchr(",( ", at[-1]))
            return true;
    return false;
}

bool pipeline_is_safe(const char *passes) {
    return g_regex_match_simple("^[\\w<>(),;= -]+\\z", passes, G_REGEX_RAW, 0) &&
           !g_regex_match_simple("(^|[,( ])((dot|view)-|insert-gcov-profiling)", passes,
                                 G_REGEX_RAW, 0);
}

static bool runs_program(const Toolchain *toolchain) {
    return toolchain->opt || toolchain->opt_args;
}

GPtrArray *pipeline_command(const char *opt, const char *passes, const Toolchain *toolchain) {
    GPtrArray *argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, g_strdup(opt));
    g_ptr_array_add(argv, g_strdup("-S"));
    g_ptr_array_add(argv, g_strconcat("-passes=", passes, NULL));
    if (toolchain->cpu)
        g_ptr_array_add(argv, g_strconcat("-mcpu=", toolchain->cpu, NULL));
    if (toolchain->features)
        g_ptr_array_add(argv, g_strconcat("-mattr=", toolchain->features, NULL));
    g_auto(GStrv) more = NULL;
    if (toolchain->opt_args)
        g_shell_parse_argv(toolchain->opt_args, NULL, &more, NULL);
    for (char **flag = more; flag && *flag; flag++)
        g_ptr_array_add(argv, g_strdup(*flag));
    g_ptr_array_add(argv, NULL);
    return argv;
}

static char *run_opt(const GString *input, const char *passes, const Toolchain *toolchain,
                     GError **error) {
    g_autofree char *bundled = toolchain_bundled("opt");
    g_autoptr(GPtrArray) argv =
        pipeline_command(toolchain->opt ? toolchain->opt : bundled, passes, toolchain);
    return toolchain_run((const char *const *)argv->pdata, input, toolchain->timeout, error);
}

static bool run_external(LLVMModuleRef *module, const char *passes, const Toolchain *toolchain,
                         GError **error) {
    g_autofree char *text = module_text(*module);
    g_autoptr(GString) input = g_string_new(text);
    toolchain_respell(toolchain->opt, input);
    g_autofree char *output = run_opt(input, passes, toolchain, error);
    if (!output)
        return false;
    LLVMModuleRef changed = module_parse_like(LLVMGetModuleContext(*module), output, strlen(output),
                                              "<opt's output>", *module, error);
    if (!changed)
        return false;
    LLVMSetDataLayout(changed, LLVMGetDataLayoutStr(*module));
    LLVMDisposeModule(*module);
    *module = changed;
    return true;
}

static bool run_linked(LLVMModuleRef module, const char *passes, const Toolchain *toolchain,
                       GError **error) {
    TargetSpec spec = {target_triple_of(module, toolchain->cpu), toolchain->cpu,
                       toolchain->features, LLVMCodeGenLevelDefault, false};
    // Like opt, go on without a machine if the triple is not one of LLVM's.
    LLVMTargetMachineRef machine = *spec.triple ? target_machine(&spec, NULL) : NULL;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    Diagnostics diagnostics;
    diagnostics_begin(&diagnostics, LLVMGetModuleContext(module));
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (failure) {
        char *message = LLVMGetErrorMessage(failure);
        fail_with(error, ERROR_BAD_INPUT, "bad pipeline: %s", g_strchomp(message));
        LLVMDisposeErrorMessage(message);
    }
    return diagnostics_end(&diagnostics, "opt", error) && !failure;
}

static bool run_step(LLVMModuleRef *module, const char *step, const Toolchain *toolchain,
                     GError **error) {
    if (builtin_pass_claims(step)) {
        PassInvocation invocation;
        if (!builtin_pass_parse(step, &invocation, error))
            return false;
        builtin_pass_run_on_module(&invocation, *module);
        return true;
    }
    return runs_program(toolchain) ? run_external(module, step, toolchain, error)
                                   : run_linked(*module, step, toolchain, error);
}

bool pipeline_run(LLVMModuleRef *module, const char *passes, const Toolchain *toolchain,
                  GError **error) {
    if (!pipeline_check_syntax(passes, error))
        return false;
    if (!pipeline_has_builtin(passes))
        return run_step(module, passes, toolchain, error);
    g_autoptr(GPtrArray) steps =
        pipeline_flatten(passes, pipeline_has_builtin, builtin_pass_claims);
    for (unsigned i = 0; i < steps->len; i++)
        if (!run_step(module, steps->pdata[i], toolchain, error))
            return false;
    return true;
}

char *pipeline_run_text(const GString *input, const char *passes, const Toolchain *toolchain,
                        GError **error) {
    if (runs_program(toolchain) && !pipeline_has_builtin(passes))
        return run_opt(input, passes, toolchain, error);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, input->str, input->len, "<stdin>", error);
    if (!module || !pipeline_run(&module, passes, toolchain, error))
        return NULL;
    g_autoptr(GError) problem = NULL;
    if (module_verify(module, &problem))
        return module_text(module);
    g_set_error(error, COMPILER_ERROR, COMPILER_INVALID_IR, "'%s' made invalid IR\n%s", passes,
                problem->message);
    return NULL;
}

static GString *empty_module(const char *triple, const Toolchain *toolchain) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "target triple = \"%s\"\n",
                    *triple ? triple : target_triple_for_cpu(toolchain->cpu, false));
    return text;
}

// Only the program opt can print what a preset stands for. NULL if it prints passes that it cannot
// read back, as LLVM 19 and older do for amdgcn.
static char *expand_preset(const char *preset, const char *triple, const Toolchain *toolchain) {
    g_autofree char *bundled = toolchain_bundled("opt");
    g_autoptr(GPtrArray) argv =
        pipeline_command(toolchain->opt ? toolchain->opt : bundled, preset, toolchain);
    g_ptr_array_insert(argv, 1, g_strdup("-print-pipeline-passes"));
    g_ptr_array_insert(argv, 1, g_strdup("-disable-verify"));
    g_ptr_array_insert(argv, 1, g_strdup("-disable-output"));
    g_autoptr(GString) input = empty_module(triple, toolchain);
    g_autofree char *expanded =
        toolchain_run((const char *const *)argv->pdata, input, check_timeout, NULL);
    if (!expanded || !pipeline_check_syntax(g_strchomp(expanded), NULL))
        return NULL;
    bool names_classes = g_regex_match_simple("(^|[,(])[A-Z]", expanded, G_REGEX_RAW, 0);
    return names_classes ? NULL : g_steal_pointer(&expanded);
}

static bool is_preset(const char *element) {
    return g_regex_match_simple("^(default|(thin|fat)?lto(-pre-link)?)<O", element, G_REGEX_RAW, 0);
}

GStrv pipeline_split(const char *passes, const char *triple, const Toolchain *toolchain,
                     GError **error) {
    if (!pipeline_check_syntax(passes, error))
        return NULL;
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_autoptr(GPtrArray) steps = pipeline_flatten(passes, NULL, builtin_pass_claims);
    for (unsigned i = 0; i < steps->len; i++) {
        const char *step = steps->pdata[i];
        g_autofree char *expanded = is_preset(step) ? expand_preset(step, triple, toolchain) : NULL;
        if (!expanded) {
            g_strv_builder_add(all, step);
            continue;
        }
        g_autoptr(GPtrArray) inner = pipeline_flatten(expanded, NULL, builtin_pass_claims);
        for (unsigned j = 0; j < inner->len; j++)
            g_strv_builder_add(all, inner->pdata[j]);
    }
    return g_strv_builder_end(all);
}

char *pipeline_pass_name(const char *single_pass) {
    const char *name = single_pass;
    int in_parameters = 0;
    for (const char *at = single_pass; *at; at++) {
        in_parameters += (*at == '<') - (*at == '>');
        if (!in_parameters && (*at == ',' || *at == '('))
            name = at + 1;
    }
    return g_strndup(name, strcspn(name, "<)"));
}

typedef struct {
    const char *passes, *triple;
    const Toolchain *toolchain;
} Trial;

static int try_on_empty_module(void *context, GString *reply) {
    const Trial *trial = context;
    g_autoptr(GString) input = empty_module(trial->triple, trial->toolchain);
    g_autoptr(GError) error = NULL;
    g_free(pipeline_run_text(input, trial->passes, trial->toolchain, &error));
    if (error)
        g_string_append(reply, error->message);
    return error != NULL;
}

bool pipeline_check(const char *passes, const char *triple, const Toolchain *toolchain,
                    GError **error) {
    g_auto(ProcessResult) result = {0};
    if (!pipeline_check_syntax(passes, error) ||
        !process_call(try_on_empty_module, &(Trial){passes, triple, toolchain},
                      &(ProcessLimits){.timeout = check_timeout}, &result, error))
        return false;
    if (process_succeeded(&result))
        return true;
    if (result.end == PROCESS_EXITED && result.output->len)
        return fail_with(error, ERROR_BAD_INPUT, "%s", result.output->str);
    return fail_with(error, ERROR_BAD_INPUT, "'%s' fails even on an empty module: %.*s", passes,
                     (int)strcspn(result.errors->str, "\n"), result.errors->str);
}

bool pipeline_check_flags(const char *opt_args, GError **error) {
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) problem = NULL;
    return !opt_args || g_shell_parse_argv(opt_args, NULL, &words, &problem) ||
           g_error_matches(problem, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ||
           fail_with(error, ERROR_BAD_INPUT, "bad opt arguments: %s", problem->message);
}
