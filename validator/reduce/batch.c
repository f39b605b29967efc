#include "validator/reduce/batch.h"

#include "core/llvm/cfg.h"
#include "core/llvm/names.h"
#include "core/llvm/retype.h"
#include "core/llvm/tidy.h"

#include <llvm-c/Linker.h>

static const char MARK[] = ".in";

static void rename_value(LLVMValueRef value, unsigned index) {
    g_autofree char *name = g_strdup_printf("%s%s%u", value_name(value), MARK, index);
    LLVMSetValueName2(value, name, strlen(name));
}

// Opaque callees keep their names, which may be those of library functions.
static void rename_definitions(LLVMModuleRef module, unsigned index) {
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions)
        rename_value(*function, index);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        rename_value(global, index);
}

char *batch_link(LLVMContextRef context, const char *const *programs, unsigned count) {
    g_autoptr(LLVMModule) all = NULL;
    Diagnostics diagnostics;
    diagnostics_begin(&diagnostics, context);
    bool linked = true;
    for (unsigned i = 0; i < count && linked; i++) {
        LLVMModuleRef module = module_parse(context, programs[i], strlen(programs[i]), "", NULL);
        if (module)
            rename_definitions(module, i);
        linked = module && (all ? !LLVMLinkModules2(all, module) : (all = module) != NULL);
    }
    return diagnostics_end(&diagnostics, "link", NULL) && linked ? module_bare_text(all) : NULL;
}

static void restore_name(LLVMValueRef value, unsigned index) {
    const char *name = value_name(value);
    if (batch_index(name) != (int)index)
        return;
    g_autofree char *original = g_strndup(name, g_strrstr(name, MARK) - name);
    LLVMSetValueName2(value, original, strlen(original));
}

char *batch_extract(LLVMModuleRef batch, unsigned index) {
    g_autoptr(LLVMModule) module = LLVMCloneModule(batch);
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions) {
        if (batch_index(value_name(*function)) == (int)index)
            restore_name(*function, index);
        else
            function_drop_body(*function);
    }
    module_drop_unused(module);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        restore_name(global, index);
    return module_bare_text(module);
}

int batch_index(const char *name) {
    const char *mark = g_strrstr(name, MARK);
    guint64 index;
    return mark && g_ascii_string_to_unsigned(mark + strlen(MARK), 10, 0, G_MAXINT, &index, NULL)
               ? (int)index
               : -1;
}

bool batch_name_is(const char *name, const char *original) {
    return g_str_equal(name, original) ||
           (*original && g_str_has_prefix(name, original) && batch_index(name) >= 0 &&
            g_strrstr(name, MARK) == name + strlen(original));
}
