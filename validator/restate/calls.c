// Chooses the calls to follow. The side that loses promises of its callees is defined for more
// inputs, which a proof allows of the source and a witness of the target.
#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/lower/ir/library.h"
#include "core/lower/ir/table.h"
#include "validator/restate/promises.h"
#include "validator/restate/restate.h"

typedef struct {
    const Restating *task;
    GHashTable *surplus; // by name: how many more calls the source makes than the target
    PromiseJudge *judge;
    bool is_for_proof, is_target;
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

static bool is_called_by(LLVMValueRef caller, const char *name) {
    LLVMValueRef callee = LLVMGetNamedFunction(LLVMGetGlobalParent(caller), name);
    g_auto(ValueList) users = callee ? value_users(callee) : (ValueList){0};
    VEC_EACH (user, users)
        if (LLVMIsACallInst(*user) && instruction_function(*user) == caller)
            return true;
    return false;
}

static LLVMValueRef in_source(const Restating *task, const char *name) {
    return LLVMGetNamedFunction(LLVMGetGlobalParent(task->source), name);
}

static bool is_wanted(const Follower *own, LLVMValueRef callee) {
    const char *name = value_name(callee);
    if (has_local_linkage(callee) &&
        (own->task->following == FOLLOW_INTERNAL || !in_source(own->task, name)))
        return true;
    // The target may have inlined what a callee that it inlined calls.
    return GPOINTER_TO_INT(g_hash_table_lookup(own->surplus, name)) > 0 ||
           !is_called_by(own->task->target, name);
}

static bool forbids_builtins_of(LLVMValueRef function, LLVMValueRef model) {
    Arena arena = {0};
    AttributeList own = attribute_list(&arena, function, LLVMAttributeFunctionIndex);
    AttributeList wanted = attribute_list(&arena, model, LLVMAttributeFunctionIndex);
    bool forbids = true;
    VEC_EACH (it, wanted)
        forbids &= !row_is(attribute_row(*it), "no-builtin*") || attribute_list_has(own, *it);
    arena_clear(&arena);
    return forbids;
}

// LLVM may replace a library function by what it knows of it, and the linker an inexact body.
static bool body_can_stand_in(LLVMValueRef callee, LLVMValueRef root) {
    return is_defined_as(callee, ROW_DEFINITIVE) &&
           (has_local_linkage(callee) || (!is_library_function(value_name(callee), true) &&
                                          !is_library_function(value_name(callee), false))) &&
           !LLVMHasPrologueData(callee) && forbids_builtins_of(root, callee) &&
           forbids_builtins_of(callee, root) && !only_one_must_progress(callee, root, callee);
}

// The body that the linker keeps of an inexact function may be less defined than this one. A new
// callee is a part of the source function.
static bool keeps_target_as_it_is(const Follower *own, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    LLVMValueRef earlier = in_source(own->task, value_name(callee));
    return is_defined_as(callee, ROW_EXACT) &&
           callee_is_declared_alike(call, earlier ? earlier : own->task->source);
}

static bool follows(void *context, LLVMValueRef call) {
    Follower *own = context;
    LLVMValueRef callee = direct_callee(call);
    LLVMValueRef root = own->is_target ? own->task->target : own->task->source;
    if (!is_wanted(own, callee) || !body_can_stand_in(callee, root))
        return false;
    own->followed++;
    if (own->is_target == own->is_for_proof && !own->loses_promise)
        own->loses_promise = (own->is_target && !keeps_target_as_it_is(own, call)) ||
                             (!own->is_target && may_free_dereferenceable(callee)) ||
                             !inlining_keeps_promises(own->judge, root, call);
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

bool restate_calls(const Restating *task, bool is_for_proof, Restated *result) {
    g_autoptr(GHashTable) surplus = g_hash_table_new(g_str_hash, g_str_equal);
    count_calls(surplus, task->source, 1);
    count_calls(surplus, task->target, -1);
    bool differs = task->following == FOLLOW_INTERNAL;
    GHashTableIter each;
    void *name, *count;
    for (g_hash_table_iter_init(&each, surplus); g_hash_table_iter_next(&each, &name, &count);)
        differs |= GPOINTER_TO_INT(count) > 0 || !in_source(task, name);
    *result = (Restated){.source.function = task->source, .target.function = task->target};
    if (!differs)
        return true;
    g_auto(PromiseJudge) judge = promise_judge_begin(task->options);
    Follower own = {task, surplus, &judge, .is_for_proof = is_for_proof};
    result->source = whole_source_where(task->source, follows, &own);
    own.is_target = true;
    result->target = whole_source_where(task->target, follows, &own);
    result->follows_calls = own.followed;
    if (own.loses_promise || result->source.cuts_recursion || result->target.cuts_recursion)
        return false;
    if (!is_for_proof)
        return !result->source.drops_promises;
    return !result->target.drops_promises && (task->following != FOLLOW_INTERNAL ||
                                              (!calls_internal_function(result->source.function) &&
                                               !calls_internal_function(result->target.function)));
}
