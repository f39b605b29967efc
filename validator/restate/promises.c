#include "validator/restate/promises.h"

#include "core/cfg/cycles.h"
#include "core/llvm/edit.h"
#include "core/llvm/effects.h"
#include "core/llvm/flags.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/lower/ir/difference.h"
#include "core/support/clock.h"

static const double judging_share = 0.25;

PromiseJudge promise_judge_begin(const CheckOptions *options) {
    return (PromiseJudge){{.steps = STEP_SAME_TEXT | STEP_SAME_TERMS | STEP_ABSTRACT,
                           .unroll = 1,
                           .wave_size = options->wave_size,
                           .cpu = options->cpu,
                           .terse = true,
                           .effort = options->effort},
                          clock_now() + judging_share * options->timeout,
                          g_hash_table_new(NULL, NULL)};
}

void promise_judge_clear(PromiseJudge *judge) {
    g_hash_table_unref(judge->keepers);
}

static LLVMAttributeRef function_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

bool only_one_must_progress(LLVMValueRef callee, LLVMValueRef with, LLVMValueRef without) {
    if (!function_attribute(with, "mustprogress") || function_attribute(without, "mustprogress"))
        return false;
    g_autoptr(FunctionCfg) cfg = function_cfg_new(callee);
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    return nest->cycles.count;
}

// LangRef, "mustprogress": it applies to the call sites in the function too.
static bool loses_progress_of_calls(LLVMValueRef callee, LLVMValueRef root) {
    if (!function_attribute(callee, "mustprogress") || function_attribute(root, "mustprogress"))
        return false;
    g_auto(ValueList) instructions = function_instructions(callee);
    VEC_EACH (it, instructions)
        if (LLVMIsACallInst(*it) && !call_has_attribute(*it, "willreturn") &&
            !call_has_attribute(*it, "mustprogress"))
            return true;
    return false;
}

// How far the address of a local gets.
typedef enum { LOCAL_HIDDEN, LOCAL_LENT, LOCAL_LEAKED } Exposure;

// Adds what may point where the pointer does, once that user has it.
static Exposure exposure_by(LLVMValueRef user, LLVMValueRef pointer, ValueList *derived) {
    bool gives_pointer = LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind;
    if (LLVMIsALoadInst(user) || LLVMIsAICmpInst(user) ||
        (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer))
        return LOCAL_HIDDEN;
    if (gives_pointer)
        VEC_PUSH(*derived, user);
    if (!LLVMIsACallInst(user))
        return gives_pointer && !LLVMIsAAtomicRMWInst(user) ? LOCAL_HIDDEN : LOCAL_LEAKED;
    LLVMValueRef callee = direct_callee(user);
    for (unsigned i = 0; callee && i < LLVMCountParams(callee); i++)
        if (LLVMGetOperand(user, i) == pointer)
            VEC_PUSH(*derived, LLVMGetParam(callee, i));
    return callee && LLVMGetIntrinsicID(callee) && !LLVMIsTailCall(user) ? LOCAL_HIDDEN
                                                                         : LOCAL_LENT;
}

static Exposure exposure_of_frame(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function), pointers = {0};
    VEC_EACH (it, instructions)
        if (LLVMIsAAllocaInst(*it))
            VEC_PUSH(pointers, *it);
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        if (argument_has_attribute(it, "byval"))
            VEC_PUSH(pointers, it);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Exposure most = LOCAL_HIDDEN;
    while (pointers.count) {
        LLVMValueRef pointer = VEC_POP(pointers);
        if (!g_hash_table_add(seen, pointer))
            continue;
        g_auto(ValueList) users = value_users(pointer);
        VEC_EACH (user, users) {
            Exposure own = exposure_by(*user, pointer, &pointers);
            most = MAX(most, own);
        }
    }
    return most;
}

// A local is gone after a return or a stackrestore, and a tail call may not reach it. None of that
// holds in the caller's frame.
static bool depends_on_frames(LLVMValueRef root, LLVMValueRef call) {
    Exposure exposure = exposure_of_frame(direct_callee(call));
    g_auto(ValueList) instructions = function_instructions(direct_callee(call));
    VEC_EACH (it, instructions)
        if (LLVMIsACallInst(*it) && ((exposure && LLVMIsTailCall(*it)) ||
                                     g_str_has_prefix(callee_name(*it), "llvm.stackrestore")))
            return true;
    return exposure == LOCAL_LEAKED || (LLVMIsTailCall(call) && exposure_of_frame(root));
}

static bool has_only_hints(LLVMValueRef call) {
    Attachments attachments = attachments_of(call);
    bool is_plain = true;
    VEC_EACH (it, attachments)
        is_plain &= metadata_row(LLVMGetTypeContext(LLVMTypeOf(call)), it->kind)->class == ROW_HINT;
    VEC_FREE(attachments);
    return is_plain;
}

static bool has_abi_of(LLVMValueRef holder, LLVMValueRef model, LLVMAttributeIndex index) {
    Arena arena = {0};
    AttributeList own = attribute_list(&arena, holder, index);
    AttributeList wanted = attribute_list(&arena, model, index);
    bool has_all = true;
    VEC_EACH (it, wanted)
        has_all &= attribute_row(*it)->class != ROW_ABI || attribute_list_has(own, *it);
    arena_clear(&arena);
    return has_all;
}

// LangRef, "byval": the caller forms the slot by its own `align`, and the callee relies on its.
static bool agrees_on_slot(LLVMValueRef call, unsigned index) {
    LLVMValueRef callee = direct_callee(call);
    unsigned align = attribute_kind("align");
    return !LLVMGetEnumAttributeAtIndex(callee, index, attribute_kind("byval")) ||
           LLVMGetEnumAttributeAtIndex(callee, index, align) ==
               LLVMGetCallSiteEnumAttribute(call, index, align);
}

// LangRef, "Parameter Attributes": the call and the callee must agree. What sret and byref point
// at must be there.
static bool passes_values_plainly(LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    for (unsigned index = 0; index <= LLVMCountParams(callee); index++)
        if (!has_abi_of(call, callee, index) || !has_abi_of(callee, call, index) ||
            !agrees_on_slot(call, index) ||
            LLVMGetEnumAttributeAtIndex(callee, index, attribute_kind("sret")) ||
            LLVMGetEnumAttributeAtIndex(callee, index, attribute_kind("byref")))
            return false;
    return true;
}

// The others of its kind stay with the body, or are looked at apart.
static bool is_lost_claim(LLVMAttributeRef attribute) {
    const TableRow *row = attribute_row(attribute);
    return row->traits & (ROW_CLAIM | ROW_CHECKED) && !row_is(row, "nounwind") &&
           !row_is(row, "noreturn") && !row_is(row, "mustprogress") && !row_is(row, "convergent");
}

static void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                             LLVMAttributeRef attribute) {
    if (!LLVMIsStringAttribute(attribute)) {
        LLVMRemoveEnumAttributeAtIndex(function, index, LLVMGetEnumAttributeKind(attribute));
        return;
    }
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    LLVMRemoveStringAttributeAtIndex(function, index, key, length);
}

// Makes the claims of `holder`, a call or its callee, those of `claimed` and not of `bare`. Returns
// whether there are any.
static bool move_claims(LLVMValueRef holder, LLVMValueRef bare, LLVMValueRef claimed) {
    Arena arena = {0};
    bool has_claims = false;
    for (int index = -1; index <= (int)LLVMCountParams(bare); index++) {
        AttributeList list = attribute_list(&arena, holder, index);
        VEC_EACH (it, list) {
            if (!is_lost_claim(*it) && !(LLVMIsACallInst(holder) && index < 0 &&
                                         row_is(attribute_row(*it), "mustprogress")))
                continue;
            remove_attribute(bare, index, *it);
            LLVMAddAttributeAtIndex(claimed, index, *it);
            has_claims = true;
        }
    }
    arena_clear(&arena);
    return has_claims;
}

static LLVMValueRef exact_copy(LLVMValueRef function) {
    LLVMValueRef copy = edit_clone_function(function, "", NULL);
    LLVMSetLinkage(copy, LLVMExternalLinkage);
    return copy;
}

// They hold for all inputs if the callee with them refines the callee without.
static bool keeps_claims_of(PromiseJudge *judge, LLVMValueRef holder, LLVMValueRef callee) {
    LLVMValueRef bare = exact_copy(callee), claimed = exact_copy(callee);
    g_auto(CheckResult) result = {0};
    judge->options.timeout = judge->deadline - clock_now();
    bool keeps = !move_claims(holder, bare, claimed) ||
                 (judge->options.timeout > 0 &&
                  check_functions(bare, claimed, &judge->options, &result, NULL) &&
                  result.verdict == VERDICT_PROVED);
    LLVMDeleteFunction(bare);
    LLVMDeleteFunction(claimed);
    return keeps;
}

bool inlining_keeps_promises(PromiseJudge *judge, LLVMValueRef root, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    if (g_str_equal(value_name(callee), value_name(root)) || !has_only_hints(call) ||
        flags_on_arguments(call) || !passes_values_plainly(call) ||
        only_one_must_progress(callee, callee, root) || loses_progress_of_calls(callee, root) ||
        depends_on_frames(root, call) ||
        (!g_hash_table_contains(judge->keepers, callee) && !keeps_claims_of(judge, callee, callee)))
        return false;
    g_hash_table_add(judge->keepers, callee);
    return keeps_claims_of(judge, call, callee);
}

static bool has_freeing_call(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions)
        if (LLVMIsACallInst(*it) && effects_may_write(*it) && !call_has_attribute(*it, "nofree"))
            return true;
    return false;
}

bool may_free_dereferenceable(LLVMValueRef callee) {
    for (LLVMValueRef it = LLVMGetFirstParam(callee); it; it = LLVMGetNextParam(it))
        if (argument_has_attribute(it, "dereferenceable"))
            return has_freeing_call(callee);
    return false;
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
            row->class == ROW_HINT ||
            row->traits & (ROW_OF_VALUE | ROW_DEFAULTED | ROW_CLAIM | ROW_CHECKED) ||
            (index_is_same && (attribute_list_has(attribute_list(&arena, earlier, index), *it) ||
                               calls_all_have(earlier, *it, index, &arena)));
    }
    arena_clear(&arena);
    return is_known;
}

static bool stops_being_convergent(LLVMValueRef callee, LLVMValueRef earlier) {
    if (function_attribute(callee, "convergent") || !function_attribute(earlier, "convergent"))
        return false;
    g_auto(ValueList) instructions = function_instructions(callee);
    VEC_EACH (it, instructions)
        if (effects_convergent(*it))
            return true;
    return false;
}

bool callee_is_declared_alike(LLVMValueRef call, LLVMValueRef earlier) {
    LLVMValueRef callee = direct_callee(call);
    if (LLVMIsDeclaration(earlier) || stops_being_convergent(callee, earlier) ||
        !has_abi_of(callee, earlier, LLVMAttributeFunctionIndex))
        return false;
    bool has_same_arguments = LLVMCountParams(callee) == LLVMCountParams(earlier);
    for (int index = -1; index <= (int)LLVMCountParams(callee); index++)
        if (!says_no_more(callee, earlier, index, index <= 0 || has_same_arguments) ||
            !says_no_more(call, earlier, index, index <= 0 || has_same_arguments))
            return false;
    g_autofree char *difference = metadata_difference(earlier, callee);
    return !difference;
}
