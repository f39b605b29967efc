#include "validator/module/match.h"

#include "core/llvm/cfg.h"
#include "core/llvm/module.h"
#include "core/llvm/names.h"
#include "core/lower/ir/same.h"
#include "core/lower/ir/table.h"

// Looking for renamed functions takes quadratic time.
enum { MOST_RENAME_CANDIDATES = 200 };

FunctionPairs match_definitions(LLVMModuleRef module) {
    FunctionPairs pairs = {0};
    unsigned unnamed = 0;
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions) {
        const char *name = value_name(*function);
        VEC_PUSH(pairs,
                 (FunctionPair){.name = *name ? g_strdup(name) : g_strdup_printf("%u", unnamed++),
                                .source = *function});
    }
    return pairs;
}

static void pair_up(FunctionPair *pair, FunctionPair *other) {
    pair->target = g_steal_pointer(&other->source);
    if (!g_str_equal(pair->name, other->name))
        pair->new_name = g_strdup(other->name);
}

static void match_renamed(GPtrArray *removed, GPtrArray *added) {
    if (removed->len > MOST_RENAME_CANDIDATES || added->len > MOST_RENAME_CANDIDATES)
        return;
    for (unsigned i = removed->len; i-- > 0;) {
        FunctionPair *pair = removed->pdata[i];
        for (unsigned j = added->len; j-- > 0 && !pair->target;) {
            FunctionPair *other = added->pdata[j];
            if (same_function(pair->source, other->source)) {
                pair_up(pair, g_ptr_array_remove_index(added, j));
                g_ptr_array_remove_index(removed, i);
            }
        }
    }
    if (removed->len != 1 || added->len != 1)
        return;
    FunctionPair *pair = removed->pdata[0], *other = added->pdata[0];
    // A pass may replace a local function with a specialised one, which need not refine it.
    if (LLVMGlobalGetValueType(pair->source) == LLVMGlobalGetValueType(other->source) &&
        !function_is_discardable(pair->source) && !function_is_discardable(other->source))
        pair_up(pair, other);
}

FunctionPairs match_modules(LLVMModuleRef before, LLVMModuleRef after) {
    FunctionPairs pairs = match_definitions(before);
    g_auto(FunctionPairs) others = match_definitions(after);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) removed = g_ptr_array_new();
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    VEC_EACH (other, others)
        g_hash_table_insert(by_name, other->name, other);
    VEC_EACH (pair, pairs) {
        FunctionPair *other = g_hash_table_lookup(by_name, pair->name);
        if (other && other->source)
            pair_up(pair, other);
        else
            g_ptr_array_add(removed, pair);
    }
    VEC_EACH (other, others)
        if (other->source)
            g_ptr_array_add(added, other);
    match_renamed(removed, added);
    VEC_EACH (other, others)
        if (other->source)
            VEC_PUSH(pairs, (FunctionPair){.name = g_strdup(other->name), .target = other->source});
    return pairs;
}

FunctionPairs match_src_tgt(LLVMModuleRef module) {
    FunctionPairs pairs = {0};
    g_auto(FunctionPairs) all = match_definitions(module);
    VEC_EACH (one, all) {
        if (!g_str_has_prefix(one->name, "src"))
            continue;
        g_autofree char *name = g_strconcat("tgt", one->name + strlen("src"), NULL);
        LLVMValueRef target = LLVMGetNamedFunction(module, name);
        if (target && !LLVMIsDeclaration(target))
            VEC_PUSH(pairs, (FunctionPair){g_strdup(one->name), NULL, one->source, target});
    }
    return pairs;
}

char *match_one_side(LLVMModuleRef module, bool targets) {
    g_autoptr(LLVMModule) copy = LLVMCloneModule(module);
    g_auto(FunctionPairs) pairs = match_src_tgt(copy);
    VEC_EACH (pair, pairs) {
        LLVMValueRef other = targets ? pair->source : pair->target;
        if (LLVMGetFirstUse(other))
            continue;
        LLVMDeleteFunction(other);
        if (targets)
            LLVMSetValueName2(pair->target, pair->name, strlen(pair->name));
    }
    return module_text(copy);
}

void match_clear(FunctionPairs *pairs) {
    VEC_EACH (pair, *pairs) {
        g_free(pair->name);
        g_free(pair->new_name);
    }
    VEC_FREE(*pairs);
}

bool function_is_discardable(LLVMValueRef function) {
    return is_defined_as(function, ROW_DISCARDABLE);
}
