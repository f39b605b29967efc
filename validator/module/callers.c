#include "validator/module/callers.h"

#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"

static void add_callers(LLVMValueRef function, GHashTable *names, GHashTable *seen) {
    g_auto(ValueList) calls = value_users(function);
    VEC_EACH (call, calls) {
        LLVMValueRef caller = instruction_function(*call);
        if (!g_hash_table_add(seen, caller))
            continue;
        if (function_is_only_called(caller))
            add_callers(caller, names, seen);
        else
            g_hash_table_add(names, (char *)value_name(caller));
    }
}

void add_outermost_callers(LLVMValueRef function, GHashTable *names) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_callers(function, names, seen);
}
