#include "core/passes/registry.h"

#include "core/llvm/kinds.h"
#include "core/llvm/pipeline_syntax.h"
#include "core/support/error.h"

#include <string.h>

extern const BuiltinPass pass_speculate, pass_sink, pass_select_to_branch, pass_gvn_hoist,
    pass_fix_sgpr_liveness, pass_trust_uniformity;

const BuiltinPass *const builtin_passes[] = {
    &pass_speculate,
    &pass_sink,
    &pass_select_to_branch,
    &pass_gvn_hoist,
    &pass_fix_sgpr_liveness,
    &pass_trust_uniformity,
    NULL,
};

bool builtin_pass_claims(const char *text) {
    return g_str_has_prefix(text, "wc-");
}

static const BuiltinPass *find_pass(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (const BuiltinPass *const *pass = builtin_passes; *pass; pass++) {
        if (g_str_equal((*pass)->name, name))
            return *pass;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*pass)->name);
    }
    fail_with(error, ERROR_BAD_INPUT, "unknown pass '%s'; the built-in ones are %s", name,
              known->str);
    return NULL;
}

static bool parse_option(const char *text, PassInvocation *invocation, GError **error) {
    const BuiltinPass *pass = invocation->pass;
    g_autoptr(GString) known = g_string_new(NULL);
    bool negated = g_str_has_prefix(text, "no-");
    for (const PassOption *option = pass->options; option->name; option++) {
        unsigned *value = &invocation->options[option - pass->options];
        size_t length = strlen(option->name);
        if (option->is_flag && g_str_equal(text + (negated ? strlen("no-") : 0), option->name)) {
            *value = !negated;
            return true;
        }
        if (!option->is_flag && g_str_has_prefix(text, option->name) && text[length] == '=') {
            guint64 number;
            if (!g_ascii_string_to_unsigned(text + length + 1, 10, 0, INT32_MAX, &number, NULL))
                return fail_with(error, ERROR_BAD_INPUT,
                                 "%s: %s takes a number from 0 to %d, not '%s'", pass->name,
                                 option->name, INT32_MAX, text + length + 1);
            *value = number;
            return true;
        }
        g_string_append_printf(known, "%s%s%s", known->len ? ", " : "", option->name,
                               option->is_flag ? "" : "=N");
    }
    return fail_with(error, ERROR_BAD_INPUT, "%s: unknown parameter '%s'; it takes %s", pass->name,
                     text, known->len ? known->str : "none");
}

bool builtin_pass_parse(const char *text, PassInvocation *invocation, GError **error) {
    size_t length = strcspn(text, "<");
    g_autofree char *name = g_strndup(text, length);
    *invocation = (PassInvocation){.pass = find_pass(name, error)};
    if (!invocation->pass)
        return false;
    for (unsigned index = 0; index < MAX_PASS_OPTIONS; index++)
        invocation->options[index] = invocation->pass->options[index].initial;
    if (!text[length])
        return true;
    if (!g_str_has_suffix(text, ">"))
        return fail_with(error, ERROR_BAD_INPUT, "'%s' does not end with '>'", text);
    g_autofree char *list = g_strndup(text + length + 1, strlen(text) - length - 2);
    g_auto(GStrv) options = g_strsplit(list, ";", -1);
    for (char **option = options; *option; option++)
        if (!parse_option(*option, invocation, error))
            return false;
    return true;
}

static bool run_on_function(const PassInvocation *invocation, LLVMValueRef function) {
    unsigned optnone = attribute_kind("optnone");
    return !LLVMIsDeclaration(function) &&
           !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, optnone) &&
           invocation->pass->run(function, invocation->options);
}

bool builtin_pass_run_on_module(const PassInvocation *invocation, LLVMModuleRef module) {
    bool changed = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        changed |= run_on_function(invocation, function);
    return changed;
}

static bool run_on_mir(const char *text, MirModule *module, GError **error) {
    PassInvocation invocation = {0};
    if (builtin_pass_claims(text) && !builtin_pass_parse(text, &invocation, error))
        return false;
    if (!invocation.pass || !invocation.pass->run_on_mir)
        return fail_with(error, ERROR_BAD_INPUT,
                         "'%s' does not run on MIR; for LLVM's machine passes, use llc -run-pass",
                         text);
    VEC_EACH (function, module->functions) {
        if (!(*function)->is_ssa)
            return fail_with(error, ERROR_BAD_INPUT,
                             "%s needs SSA form, which '%s' has left: stop after amdgpu-isel", text,
                             (*function)->name);
        if ((*function)->blocks.count)
            invocation.pass->run_on_mir(*function, invocation.options);
    }
    return true;
}

bool builtin_pipeline_run_on_mir(const char *passes, MirModule *module, GError **error) {
    if (!pipeline_check_syntax(passes, error))
        return false;
    g_autoptr(GPtrArray) elements = pipeline_elements(passes);
    for (unsigned index = 0; index < elements->len; index++)
        if (!run_on_mir(elements->pdata[index], module, error))
            return false;
    return true;
}
