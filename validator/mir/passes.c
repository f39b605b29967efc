#include "validator/mir/passes.h"

#include "core/gcn/read/mir.h"
#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/passes/registry.h"
#include "core/support/error.h"

#include <string.h>

static const double llc_seconds = 60;

GStrv mir_passes_split(const char *passes, GError **error) {
    g_auto(GStrv) names = g_strsplit(passes, ",", -1);
    g_autoptr(GStrvBuilder) steps = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        if (!g_regex_match_simple("^\\s*\\w[\\w-]*\\s*$", *name, 0, 0)) {
            fail_with(error, ERROR_BAD_INPUT,
                      "on MIR, --passes takes names as llc's -run-pass does, with commas between");
            return NULL;
        }
        bool allocates =
            g_str_equal(g_strstrip(*name), "greedy") || g_str_equal(*name, "regallocbasic");
        bool rewrites = allocates && name[1] && g_str_equal(g_strstrip(name[1]), "virtregrewriter");
        g_autofree char *step = rewrites ? g_strjoin(",", name[0], name[1], NULL) : g_strdup(*name);
        g_strv_builder_add(steps, step);
        name += rewrites;
    }
    if (!*names)
        fail_with(error, ERROR_BAD_INPUT, "--passes names no pass");
    return *names ? g_strv_builder_end(steps) : NULL;
}

char *mir_passes_run(const char *mir, const char *step, const char *llc_args,
                     const Toolchain *toolchain, GError **error) {
    g_autoptr(MirModule) module = mir_parse(mir, strlen(mir), "<MIR>", error);
    g_auto(LlcArgs) args = {0};
    if (!module || !llc_args_parse(llc_args ? llc_args : "", toolchain, &args, error))
        return NULL;
    if (pipeline_has_builtin(step))
        return builtin_pipeline_run_on_mir(step, module, error) ? mir_text_for_llc(module) : NULL;
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, toolchain->llc ? g_strdup(toolchain->llc) : toolchain_bundled("llc"));
    for (char **argument = args.all; *argument; argument++)
        g_ptr_array_add(argv, g_strdup(*argument));
    if (!args.triple && !strstr(mir, "target triple"))
        g_ptr_array_add(argv, g_strdup("-mtriple=amdgcn"));
    if (!args.cpu && module->cpu)
        g_ptr_array_add(argv, g_strconcat("-mcpu=", module->cpu, NULL));
    g_ptr_array_add(argv, g_strdup("-x=mir"));
    g_ptr_array_add(argv, g_strconcat("-run-pass=", step, NULL));
    g_ptr_array_add(argv, NULL);
    g_autofree char *readable = mir_text_for_llc(module);
    g_autoptr(GString) input = g_string_new(readable);
    return toolchain_run((const char *const *)argv->pdata, input,
                         toolchain->timeout > 0 ? toolchain->timeout : llc_seconds, error);
}
