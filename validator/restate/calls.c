// Chooses the calls to follow. A source may lose its callees' promises, since that only makes it
// more defined. A target may lose only those that the source's callee makes too.
#include "core/cfg/cycles.h"
#include "core/llvm/cfg.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/lower/ir/library.h"
#include "core/lower/ir/table.h"
#include "validator/restate/restate.h"

typedef struct {
    LLVMValueRef source, target;
    Following following;
    GHashTable *surplus; // by name: how many more calls the source makes than the target
    bool is_target;
    unsigned followed;
    bool loses_promise;
} Follower;

static void count_calls(GHashTable *surplus, LLVMValueRef function, int each) {
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions) {
        LLVMValueRef callee = LLVMIsACallInst(*it) ? direct_callee(*it) : NULL;
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        char *name = (char *)value_name(callee);
        g_hash_table_insert(
            surplus, name,
            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(surplus, name)) + each));
    }
}

static bool has_function_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

static uint32_t count_cycles(LLVMValueRef function) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    return nest->cycles.count;
}

// Whether its loops would come under another rule in the caller.
static bool differs_in_progress(LLVMValueRef callee, LLVMValueRef caller, bool caller_has_it) {
    return has_function_attribute(caller, "mustprogress") == caller_has_it &&
           has_function_attribute(callee, "mustprogress") != caller_has_it && count_cycles(callee);
}

static unsigned count_effects(LLVMValueRef function, bool (*has_effect)(LLVMValueRef)) {
    g_auto(ValueList) instructions = function_instructions(function);
    unsigned count = 0;
    VEC_EACH (it, instructions)
        count += has_effect(*it);
    return count;
}

static bool calls_all_have(LLVMValueRef callee, LLVMAttributeRef attribute,
                           LLVMAttributeIndex index, Arena *arena) {
    g_auto(ValueList) users = value_users(callee);
    VEC_EACH (call, users)
        if (!LLVMIsACallInst(*call) ||
            !attribute_list_has(attribute_list(arena, *call, index), attribute))
            return false;
    return users.count;
}

// What is said of a value is kept as an assumption, or else noted by whole_source().
static bool says_no_more(LLVMValueRef holder, LLVMValueRef earlier, LLVMAttributeIndex index,
                         bool index_is_same) {
    Arena arena = {0};
    AttributeList list = attribute_list(&arena, holder, index);
    bool is_known = true;
    VEC_EACH (it, list) {
        const TableRow *row = attribute_row(*it);
        is_known &=
            row->class == ROW_HINT || row->traits & (ROW_OF_VALUE | ROW_DEFAULTED) ||
            (index_is_same && (attribute_list_has(attribute_list(&arena, earlier, index), *it) ||
                               calls_all_have(earlier, *it, index, &arena)));
    }
    arena_clear(&arena);
    return is_known;
}

// A body with no more effects than the source's keeps the promises that both make.
static bool promises_no_more(const Follower *own, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    LLVMValueRef earlier =
        LLVMGetNamedFunction(LLVMGetGlobalParent(own->source), value_name(callee));
    if (!earlier || LLVMIsDeclaration(earlier) || differs_in_progress(callee, own->target, false) ||
        count_cycles(callee) > count_cycles(earlier) ||
        count_effects(callee, effects_may_write) > count_effects(earlier, effects_may_write) ||
        count_effects(callee, effects_may_read) > count_effects(earlier, effects_may_read) ||
        count_effects(callee, effects_may_stop) > count_effects(earlier, effects_may_stop))
        return false;
    bool has_same_arguments = LLVMCountParams(callee) == LLVMCountParams(earlier);
    for (int index = -1; index <= (int)LLVMCountParams(callee); index++)
        if (!says_no_more(callee, earlier, index, index <= 0 || has_same_arguments) ||
            !says_no_more(call, earlier, index, index <= 0 || has_same_arguments))
            return false;
    return true;
}

static bool is_called_by(LLVMValueRef caller, const char *name) {
    LLVMValueRef callee = LLVMGetNamedFunction(LLVMGetGlobalParent(caller), name);
    g_auto(ValueList) users = callee ? value_users(callee) : (ValueList){0};
    VEC_EACH (user, users)
        if (LLVMIsACallInst(*user) && instruction_function(*user) == caller)
            return true;
    return false;
}

static bool is_wanted(const Follower *own, LLVMValueRef callee) {
    const char *name = value_name(callee);
    if (own->following == FOLLOW_INTERNAL && has_local_linkage(callee))
        return true;
    // The target may have inlined what a callee that it inlined calls.
    return GPOINTER_TO_INT(g_hash_table_lookup(own->surplus, name)) > 0 ||
           !is_called_by(own->target, name);
}

// LLVM may replace a library function by what it knows of it, and the linker an inexact body.
static bool follows(void *context, LLVMValueRef call) {
    Follower *own = context;
    LLVMValueRef callee = direct_callee(call);
    if (!is_wanted(own, callee) || !is_defined_as(callee, ROW_DEFINITIVE) ||
        (!has_local_linkage(callee) && (is_library_function(value_name(callee), true) ||
                                        is_library_function(value_name(callee), false))) ||
        differs_in_progress(callee, own->is_target ? own->target : own->source, true))
        return false;
    own->followed++;
    own->loses_promise |= own->is_target && !promises_no_more(own, call);
    return true;
}

static bool calls_internal_function(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions) {
        LLVMValueRef callee = LLVMIsACallInst(*it) ? LLVMGetCalledValue(*it) : NULL;
        if (callee && LLVMIsAFunction(callee) && has_local_linkage(callee))
            return true;
    }
    return false;
}

bool restate_calls(LLVMValueRef source, LLVMValueRef target, Following following,
                   Restated *result) {
    g_autoptr(GHashTable) surplus = g_hash_table_new(g_str_hash, g_str_equal);
    count_calls(surplus, source, 1);
    count_calls(surplus, target, -1);
    bool differs = following == FOLLOW_INTERNAL;
    GHashTableIter each;
    void *count;
    for (g_hash_table_iter_init(&each, surplus); g_hash_table_iter_next(&each, NULL, &count);)
        differs |= GPOINTER_TO_INT(count) > 0;
    *result = (Restated){{.function = source}, {.function = target}, .carries_proofs = true};
    if (!differs)
        return false;
    Follower own = {source, target, following, .surplus = surplus};
    result->source = whole_source_where(source, follows, &own);
    own.is_target = true;
    result->target = whole_source_where(target, follows, &own);
    bool is_cut = result->source.cuts_recursion || result->target.cuts_recursion;
    bool is_partial =
        following == FOLLOW_INTERNAL && (calls_internal_function(result->source.function) ||
                                         calls_internal_function(result->target.function));
    result->carries_proofs =
        !is_cut && !is_partial && !own.loses_promise && !result->target.drops_promises;
    result->carries_witnesses = !is_cut && !result->source.drops_promises;
    return result->follows_calls = own.followed;
}
