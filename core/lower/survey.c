// The first look at a function: its blocks in order, the names, types and rules of its values.
#include "core/lower/lowering.h"

Value *value_of(Lowering *l, LLVMValueRef handle) {
    Value *value = g_hash_table_lookup(l->values, handle);
    if (value)
        return value;
    value = ARENA_NEW(&l->pair->arena, Value, 1);
    value->handle = handle;
    value->shape = shape_of(l->layout, LLVMTypeOf(handle));
    g_hash_table_insert(l->values, handle, value);
    return value;
}

uint32_t block_index(const Lowering *l, LLVMBasicBlockRef block) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(l->block_indices, block));
}

static const char *source_name(Lowering *l, LLVMValueRef handle, const char *sigil,
                               unsigned *slot) {
    const char *name = name_of(handle);
    return *name ? format_text(l->pair, "%s%s", sigil, name)
                 : format_text(l->pair, "%s%u", sigil, (*slot)++);
}

static void require_shape(Lowering *l, const Shape *shape) {
    if (!shape->unsupported)
        return;
    char *text = LLVMPrintTypeToString(shape->unsupported);
    unsupported(l, "the type %s", text);
    LLVMDisposeMessage(text);
}

// Unnamed values and blocks get the numbers that LLVM prints.
static void name_everything(Lowering *l) {
    unsigned slot = 0;
    for (unsigned i = 0; i < l->parameter_count; i++) {
        Value *value = value_of(l, LLVMGetParam(l->function, i));
        value->name = source_name(l, value->handle, "%", &slot);
        require_shape(l, value->shape);
    }
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(l->function); block;
         block = LLVMGetNextBasicBlock(block)) {
        uint32_t index = l->blocks.count;
        g_hash_table_insert(l->block_indices, block, GUINT_TO_POINTER(index));
        VEC_PUSH(l->blocks, {.handle = block,
                             .name = source_name(l, LLVMBasicBlockAsValue(block), "", &slot)});
        for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
             it = LLVMGetNextInstruction(it)) {
            Value *value = value_of(l, it);
            value->block = index;
            if (LLVMGetTypeKind(LLVMTypeOf(it)) != LLVMVoidTypeKind)
                value->name = source_name(l, it, "%", &slot);
        }
    }
}

static void order_blocks(Lowering *l) {
    g_autoptr(Graph) graph = graph_new(l->blocks.count);
    for (uint32_t from = 0; from < l->blocks.count; from++) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(l->blocks.at[from].handle);
        for (unsigned i = 0, count = LLVMGetNumSuccessors(exit); i < count; i++)
            graph_add_edge(graph, from, block_index(l, LLVMGetSuccessor(exit, i)));
    }
    l->nest = cycle_nest_new(graph);
    VEC_EACH (index, l->nest->order) {
        Block *block = &l->blocks.at[*index];
        block->first = l->instructions.count;
        for (LLVMValueRef it = LLVMGetFirstInstruction(block->handle); it;
             it = LLVMGetNextInstruction(it))
            VEC_PUSH(l->instructions, value_of(l, it));
        block->end = l->instructions.count;
    }
}

static void note_opcode(Lowering *l, const Value *value, LLVMOpcode opcode) {
    if (opcode == LLVMIntToPtr)
        l->casts_to_pointers = true;
    if (opcode == LLVMAddrSpaceCast &&
        layout_is_constant_space(l->layout, address_space_of(value->handle)))
        l->casts_to_constant = true;
}

static void survey_operand(Lowering *l, LLVMValueRef handle) {
    if (!LLVMIsAConstant(handle) || g_hash_table_contains(l->values, handle))
        return;
    Value *value = value_of(l, handle);
    require_shape(l, value->shape);
    if (constant_holds_undef(handle))
        value->undef = UNDEF_BYTES;
    if (is_placed_by_back_end(l, handle))
        l->pair->has_placed_globals = l->pair->shares_undef = true;
    if (LLVMIsAGlobalValue(handle))
        return;
    if (LLVMIsAConstantExpr(handle))
        note_opcode(l, value, LLVMGetConstOpcode(handle));
    for (int i = 0, count = LLVMGetNumOperands(handle); i < count; i++)
        survey_operand(l, LLVMGetOperand(handle, i));
}

static void note_opaque_call(Lowering *l, LLVMValueRef call) {
    l->has_calls = true;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee) && !LLVMIsAInlineAsm(callee))
        g_hash_table_add(l->pair->addresses, LLVMGetCalledFunctionType(call));
}

static void survey_instruction(Lowering *l, Value *value) {
    LLVMValueRef handle = value->handle;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(handle);
    l->current = value;
    value->rule = rule_for(l, handle);
    if (!value->rule) {
        unsupported(l, "this kind of instruction");
        return;
    }
    require_shape(l, value->shape);
    for (int i = 0, count = LLVMGetNumOperands(handle); i < count; i++)
        survey_operand(l, LLVMGetOperand(handle, i));
    note_opcode(l, value, opcode);
    if (value->rule == &opaque_call_rule)
        note_opaque_call(l, handle);
}

void survey_function(Lowering *l) {
    if (LLVMIsDeclaration(l->function)) {
        unsupported(l, "a function without a body");
        return;
    }
    l->attributes = attributes_of(l->layout, l->function, LLVMAttributeFunctionIndex).flags;
    l->returned = attributes_of(l->layout, l->function, LLVMAttributeReturnIndex);
    l->parameter_count = LLVMCountParams(l->function);
    l->parameters = ARENA_NEW(&l->pair->arena, Attributes, l->parameter_count);
    for (unsigned i = 0; i < l->parameter_count; i++)
        l->parameters[i] = attributes_of(l->layout, l->function, i + 1);
    require_shape(l, shape_of(l->layout, LLVMGetReturnType(LLVMGlobalGetValueType(l->function))));

    name_everything(l);
    order_blocks(l);
    VEC_EACH (value, l->instructions)
        if (!l->pair->failed)
            survey_instruction(l, *value);
    l->current = NULL;
}
