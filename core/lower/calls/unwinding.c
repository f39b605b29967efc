// Exceptions, in the form of core/llvm/unwinding.h. An exception is its pointer. Which clauses take
// it, and the numbers that the selector gives them, are unknown functions.
#include "core/llvm/unwinding.h"

#include "core/llvm/effects.h"
#include "core/llvm/module.h"
#include "core/lower/calls/calls.h"

// One value of a few bits, so that a run gets past several calls.
enum { ENDING_WIDTH = 3, UNWINDS = 5, SELECTOR_WIDTH = 32 };

static WaveType exception_type(Lowering *l, LLVMValueRef handle) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(handle));
    return shape_of(l->layout, LLVMPointerTypeInContext(context, 0))->types[0];
}

Unwinding add_unwinding_results(Lowering *l, WaveCall *call) {
    Unwinding it = {.is_certain = call->never_returns};
    it.ending = add_result(l, call, integer_type(ENDING_WIDTH));
    it.exception = add_result(l, call, exception_type(l, l->current->handle));
    call->may_unwind = call->never_returns = false;
    return it;
}

void note_unwinding(Lowering *l, const WaveCall *call, const Unwinding *it) {
    const WaveScalar *thrown = &it->exception;
    l->thrown = (Scalar){
        .value = thrown->value, .poison = l->no, .object = thrown->object, .type = thrown->type};
    Reg unwinds = it->is_certain ? l->yes : equals(l, it->ending.value, UNWINDS);
    l->unwinds = call->is_event ? unwinds
                                : disputed(l, unwinds, it->ending.poison,
                                           "whether a callee unwinds on poison");
}

static Scalars lower_unwound(Lowering *l, const Operation *op) {
    Scalars results = new_scalars(l, 2);
    results.at[0] = scalar_of(l, integer_type(1), l->unwinds ? l->unwinds : l->no);
    results.at[1] = l->unwinds ? l->thrown : poison_of(l, op->shape).at[1];
    l->unwinds = 0;
    return results;
}

static const char *type_info_name(Lowering *l, LLVMValueRef type_info) {
    g_autofree char *text = LLVMIsAGlobalValue(type_info) && *value_name(type_info)
                                ? g_strconcat("@", value_name(type_info), NULL)
                                : value_text(type_info);
    return g_string_chunk_insert_const(l->pair->interface->strings, text);
}

// `argument` may be NULL.
static Reg unknown_function(Lowering *l, const char *name, unsigned width, const Scalar *argument) {
    WaveCall call = {.callee =
                         wave_add_callee(l->pair->interface, (WaveCallee){name, name, false})};
    if (argument)
        pass_argument(l, &call, *argument);
    Reg result = add_result(l, &call, integer_type(width)).value;
    emit_call(l, &call);
    return result;
}

// The hash keeps the few values that runs prefer from meeting.
static Reg unchecked_type_id(Lowering *l, const char *name) {
    Reg answer =
        unknown_function(l, format_text(l->pair, "the type id of %s", name), SELECTOR_WIDTH, NULL);
    Reg mixed = binary(l, OP_XOR, answer, constant(l, SELECTOR_WIDTH, g_str_hash(name)));
    return binary(l, OP_AND, mixed, constant(l, SELECTOR_WIDTH, INT32_MAX));
}

// ExceptionHandling, "Try/Catch": it is positive, and another for each type info. The source
// assumes that for both sides.
static void add_type_info(Lowering *source, const char *name) {
    VEC_EACH (other, source->pair->type_infos)
        if (*other == name)
            return;
    uint32_t block = enter_prologue(source);
    Reg id = unchecked_type_id(source, name), clashes = equals(source, id, 0);
    VEC_EACH (other, source->pair->type_infos)
        clashes =
            either(source, clashes, binary(source, OP_EQ, id, unchecked_type_id(source, *other)));
    wave_stop_if(&source->builder, OP_EXCLUDE_IF, clashes, "type ids that are not distinct");
    source->builder.block = block;
    VEC_PUSH(source->pair->type_infos, name);
}

static Reg type_id(Lowering *l, LLVMValueRef type_info) {
    const char *name = type_info_name(l, type_info);
    add_type_info(l->pair->sides[SOURCE], name);
    return unchecked_type_id(l, name);
}

static Scalars lower_type_id(Lowering *l, const Operation *op) {
    Scalars result = new_scalars(l, 1);
    if (!LLVMIsAConstant(LLVMGetOperand(op->handle, 0)))
        unsupported(l, "the type id of a value that is no constant");
    result.at[0] = scalar_of(l, op->shape->types[0], type_id(l, LLVMGetOperand(op->handle, 0)));
    return result;
}

static Reg catches(Lowering *l, LLVMValueRef type_info, const Scalar *exception) {
    if (LLVMIsNull(type_info))
        return l->yes;
    const char *name = format_text(l->pair, "whether %s catches", type_info_name(l, type_info));
    return unknown_function(l, name, 1, exception);
}

// A filter takes the exceptions that it does not list.
static Reg is_filtered(Lowering *l, LLVMValueRef filter, const Scalar *exception) {
    Reg is_listed = l->no;
    for (uint64_t i = 0; i < LLVMGetArrayLength2(LLVMTypeOf(filter)); i++)
        is_listed = either(l, is_listed, catches(l, LLVMGetAggregateElement(filter, i), exception));
    return invert(l, is_listed);
}

static Reg filter_id(Lowering *l, LLVMValueRef filter) {
    const char *name = format_text(l->pair, "the selector of %s", type_info_name(l, filter));
    return binary(l, OP_OR, unknown_function(l, name, SELECTOR_WIDTH, NULL),
                  constant(l, SELECTOR_WIDTH, (uint32_t)INT32_MIN));
}

static Scalars lower_dispatch(Lowering *l, const Operation *op) {
    Scalar exception = operand(l, op, 0).at[0];
    Reg enters = operand(l, op, 1).at[0].value, selector = constant(l, SELECTOR_WIDTH, 0);
    for (unsigned i = LLVMGetNumArgOperands(op->handle); i-- > 2;) {
        LLVMValueRef clause = LLVMGetOperand(op->handle, i);
        bool is_filter = LLVMGetTypeKind(LLVMTypeOf(clause)) == LLVMArrayTypeKind;
        Reg takes = is_filter ? is_filtered(l, clause, &exception) : catches(l, clause, &exception);
        selector = pick(l, takes, is_filter ? filter_id(l, clause) : type_id(l, clause), selector);
        enters = either(l, enters, takes);
    }
    // LLVM's passes take every exception to enter the pad.
    enters = disputed(l, enters, invert(l, enters), "an exception that no clause takes");
    Scalars results = new_scalars(l, 2);
    results.at[0] = scalar_of(l, integer_type(1), enters);
    results.at[1] = scalar_of(l, integer_type(SELECTOR_WIDTH), selector);
    return results;
}

// The caller's pad computes a selector of its own.
static Scalars lower_resume(Lowering *l, const Operation *op) {
    if (l->attributes & ATTR_NOUNWIND)
        undefined_if(l, l->yes, "unwinding from a nounwind function");
    WaveCall call = {
        .callee = wave_add_callee(l->pair->interface, (WaveCallee){"resume", "resume", false}),
        .is_event = true,
        .may_not_return = true,
        .never_returns = true,
        .may_unwind = true};
    Scalars thrown = operand(l, op, 0);
    if (thrown.count == 2)
        pass_argument(l, &call, thrown.at[0]);
    else
        unsupported(l, "an exception that is not a pointer and a selector");
    show_heap_to_catcher(l, &call);
    emit_call(l, &call);
    return (Scalars){0};
}

const Rule unwinding_rules[] = {
    {LLVMResume, .whole = lower_resume, .properties = RULE_SETTLES},
    {LLVMCall, "eh.typeid.for", .whole = lower_type_id},
    {0},
};

const Rule *unwinding_rule(LLVMValueRef call) {
    static const Rule unwound = {LLVMCall, UNWOUND_NAME, .whole = lower_unwound};
    static const Rule dispatch = {LLVMCall, DISPATCH_NAME, .whole = lower_dispatch};
    const char *name = callee_name(call);
    return g_str_equal(name, UNWOUND_NAME)    ? &unwound
           : g_str_equal(name, DISPATCH_NAME) ? &dispatch
                                              : NULL;
}
