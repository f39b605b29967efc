// The first look at a function: its blocks in order, the names, types and rules of its values.
#include "core/llvm/unwinding.h"
#include "core/lower/analysis/analysis.h"

#include <string.h>

static void enter_value(Lowering *l, IrValue *value, LLVMValueRef handle) {
    value->handle = handle;
    value->shape = shape_of(l->layout, LLVMTypeOf(handle));
    pointer_map_set(&l->values, handle, value);
}

IrValue *value_of(Lowering *l, LLVMValueRef handle) {
    IrValue *value = pointer_map_get(&l->values, handle);
    if (!value) {
        value = ARENA_NEW(&l->pair->arena, IrValue, 1);
        enter_value(l, value, handle);
        value->is_constant = LLVMIsAConstant(handle);
    }
    return value;
}

// Every value gets one, so the usual case avoids printf.
static const char *printed_name(Lowering *l, LLVMValueRef handle, unsigned *slot) {
    char text[64] = "%";
    size_t length;
    const char *name = LLVMGetValueName2(handle, &length);
    if (!length)
        return format_text(l->pair, "%%%u", (*slot)++);
    if (length >= sizeof text)
        return format_text(l->pair, "%%%s", name);
    memcpy(text + 1, name, length);
    return g_string_chunk_insert_len(l->pair->interface->strings, text, (gssize)length + 1);
}

static void require_shape(Lowering *l, const Shape *shape) {
    for (uint32_t i = 0; shape->has_pointer && i < shape->count; i++)
        if (shape->types[i].kind == TYPE_POINTER &&
            shape->types[i].width > l->pair->interface->pointer_width)
            caveat(l, CAVEAT_MEMORY, NO_PROOF, "a pointer is wider than those of address space 0");
    if (!shape->unsupported)
        return;
    g_autofree char *text = type_text(shape->unsupported);
    unsupported(l, "the type %s", text);
}

// Returns how many instructions there are.
static uint32_t list_blocks(Lowering *l) {
    uint32_t total = 0;
    l->blocks.count = LLVMCountBasicBlocks(l->function);
    l->blocks.at = ARENA_NEW(&l->pair->arena, Block, l->blocks.count);
    word_map_reserve(&l->blocks_by_handle, l->blocks.count);
    LLVMBasicBlockRef handle = LLVMGetFirstBasicBlock(l->function);
    VEC_EACH (block, l->blocks) {
        block->handle = handle;
        pointer_map_set(&l->blocks_by_handle, handle, block);
        for (LLVMValueRef it = LLVMGetFirstInstruction(handle); it; it = LLVMGetNextInstruction(it))
            block->count++;
        total += block->count;
        handle = LLVMGetNextBasicBlock(handle);
    }
    return total;
}

// Unnamed values and blocks get the numbers that LLVM prints.
static void list_values(Lowering *l) {
    unsigned slot = 0;
    l->arguments = ARENA_NEW(&l->pair->arena, IrValue, l->parameter_count);
    for (unsigned i = 0; i < l->parameter_count; i++) {
        IrValue *value = &l->arguments[i];
        enter_value(l, value, LLVMGetParam(l->function, i));
        value->name = printed_name(l, value->handle, &slot);
        require_shape(l, value->shape);
    }
    VEC_EACH (block, l->blocks) {
        block->name = LLVMGetBasicBlockName(block->handle);
        if (!*block->name)
            block->name = format_text(l->pair, "%u", slot++);
        block->values = ARENA_NEW(&l->pair->arena, IrValue, block->count);
        LLVMValueRef handle = LLVMGetFirstInstruction(block->handle);
        for (IrValue *value = block->values; handle; value++) {
            enter_value(l, value, handle);
            value->block = block_index(l, block);
            if (!value->shape->is_void)
                value->name = printed_name(l, handle, &slot);
            handle = LLVMGetNextInstruction(handle);
        }
    }
}

static void order_blocks(Lowering *l) {
    g_autoptr(Graph) graph = graph_new(l->blocks.count);
    VEC_EACH (block, l->blocks) {
        LLVMValueRef exit = terminator_of(block)->handle;
        block->successor_count = LLVMGetNumSuccessors(exit);
        block->successors = ARENA_NEW(&l->pair->arena, Block *, block->successor_count);
        for (unsigned i = 0; i < block->successor_count; i++) {
            block->successors[i] = pointer_map_get(&l->blocks_by_handle, LLVMGetSuccessor(exit, i));
            graph_add_edge(graph, block_index(l, block), block_index(l, block->successors[i]));
        }
    }
    l->nest = cycle_nest_new(graph);
    VEC_EACH (index, l->nest->order)
        for (uint32_t i = 0; i < l->blocks.at[*index].count; i++)
            l->instructions.at[l->instructions.count++] = &l->blocks.at[*index].values[i];
}

bool is_dynamic_lds(const Lowering *l, LLVMValueRef global) {
    return LLVMIsAGlobalVariable(global) &&
           layout_space(l->layout, address_space_of(global)) == SPACE_LDS &&
           has_fixed_size(LLVMGlobalGetValueType(global)) &&
           !LLVMABISizeOfType(l->layout->data, LLVMGlobalGetValueType(global));
}

bool is_placed_by_back_end(const Lowering *l, LLVMValueRef global) {
    return l->pair->options.for_machine_code && LLVMIsAGlobalVariable(global) &&
           layout_space(l->layout, address_space_of(global)) == SPACE_LDS &&
           is_defined_as(global, ROW_DEFINITIVE) && !is_dynamic_lds(l, global);
}

static void note_opcode(Lowering *l, const IrValue *value, LLVMOpcode opcode) {
    if (opcode == LLVMIntToPtr && argument_cast_back(l, value->handle))
        l->casts_arguments_back = true;
    else if (opcode == LLVMIntToPtr)
        l->casts_to_pointers = true;
    // Against another function, bits that become such a pointer are a cast too.
    bool makes_pointer =
        (opcode == LLVMIntToPtr || opcode == LLVMLoad) && l->pair->sides[TARGET] &&
        LLVMGetTypeKind(scalar_type(LLVMTypeOf(value->handle))) == LLVMPointerTypeKind;
    if ((opcode == LLVMAddrSpaceCast || makes_pointer) &&
        layout_is_constant_space(l->layout, address_space_of(value->handle)))
        l->casts_to_constant = true;
}

static IrValue *scan_operand(Lowering *l, LLVMValueRef handle) {
    IrValue *value = pointer_map_get(&l->values, handle);
    if (value)
        return value;
    value = value_of(l, handle);
    if (!value->is_constant)
        return value;
    require_shape(l, value->shape);
    if (LLVMIsAConstantInt(handle))
        return value;
    if (constant_holds_undef(handle))
        value->undef = UNDEF_BYTES;
    if (is_placed_by_back_end(l, handle))
        l->pair->has_placed_globals = l->pair->shares_undef = true;
    if (LLVMIsAGlobalValue(handle))
        return value;
    if (LLVMIsAConstantExpr(handle))
        note_opcode(l, value, LLVMGetConstOpcode(handle));
    for (int i = 0, count = LLVMGetNumOperands(handle); i < count; i++)
        scan_operand(l, LLVMGetOperand(handle, i));
    return value;
}

static void scan_operands(Lowering *l, IrValue *value, LLVMOpcode opcode) {
    unsigned count = LLVMGetNumOperands(value->handle);
    // A branch's operands end with its successors.
    if (opcode == LLVMBr)
        count -= l->blocks.at[value->block].successor_count;
    value->operands = ARENA_NEW(&l->pair->arena, IrValue *, count);
    for (unsigned i = 0; i < count; i++)
        value->operands[i] = scan_operand(l, LLVMGetOperand(value->handle, i));
    value->operand_count = opcode == LLVMCall ? LLVMGetNumArgOperands(value->handle) : count;
}

bool calls_intrinsic(const IrValue *value, const char *prefix) {
    LLVMValueRef callee = LLVMIsACallInst(value->handle) ? direct_callee(value->handle) : NULL;
    return callee && LLVMGetIntrinsicID(callee) && g_str_has_prefix(value_name(callee), prefix);
}

static void note_opaque_call(Lowering *l, const IrValue *value) {
    LLVMValueRef call = value->handle, callee = LLVMGetCalledValue(call);
    l->has_calls = true;
    l->restores_stack |= calls_intrinsic(value, "llvm.stackrestore");
    if (!LLVMIsAFunction(callee) && !LLVMIsAInlineAsm(callee))
        pointer_map_set(&l->pair->addresses, LLVMGetCalledFunctionType(call), call);
}

static bool orders_memory(LLVMValueRef handle, LLVMOpcode opcode) {
    return opcode == LLVMFence || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg ||
           ((opcode == LLVMLoad || opcode == LLVMStore) && is_ordered_access(handle));
}

static void scan_instruction(Lowering *l, IrValue *value) {
    LLVMValueRef handle = value->handle;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(handle);
    l->current = value;
    value->rule = l->pair->rule_for(l, handle, opcode);
    if (!value->rule) {
        unsupported(l, "this kind of instruction");
        return;
    }
    require_shape(l, value->shape);
    value->flags = flags_of(handle, opcode);
    // The back end heeds them, but LangRef does not give them to passes.
    if (l->assumed_flags && l->pair->options.for_machine_code &&
        LLVMCanValueUseFastMathFlags(handle))
        value->flags |= l->assumed_flags;
    value->has_metadata = LLVMHasMetadata(handle);
    scan_operands(l, value, opcode);
    note_opcode(l, value, opcode);
    if (is_opaque_call(value))
        note_opaque_call(l, value);
    value->is_event = orders_memory(handle, opcode);
    l->synchronizes |= value->is_event || has_property(value, RULE_OPAQUE);
    l->has_tail_calls |= opcode == LLVMCall && LLVMIsTailCall(handle);
}

// Triton and its like tell their back end to contract, and leave no flag in the IR.
static bool comes_from_mlir(LLVMValueRef function) {
    size_t length;
    return g_str_equal(LLVMGetSourceFileName(LLVMGetGlobalParent(function), &length),
                       "LLVMDialectModule");
}

static unsigned assumed_flags(LLVMValueRef function) {
    static const struct {
        const char *key;
        unsigned flags;
    } attributes[] = {
        {"no-nans-fp-math", LLVMFastMathNoNaNs},
        {"no-infs-fp-math", LLVMFastMathNoInfs},
        {"no-signed-zeros-fp-math", LLVMFastMathNoSignedZeros},
        {"approx-func-fp-math", LLVMFastMathApproxFunc},
        {"unsafe-fp-math", LLVMFastMathAll & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs)},
    };
    unsigned flags = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (g_strcmp0(string_attribute(function, attributes[i].key), "true") == 0)
            flags |= attributes[i].flags;
    return flags;
}

void scan_function(Lowering *l) {
    if (LLVMIsDeclaration(l->function)) {
        unsupported(l, "a function without a body");
        return;
    }
    l->attributes = attributes_of(l->layout, l->function, LLVMAttributeFunctionIndex).flags;
    l->returned = attributes_of(l->layout, l->function, LLVMAttributeReturnIndex);
    l->assumed_flags =
        assumed_flags(l->function) |
        (l->pair->options.may_fuse || comes_from_mlir(l->function) ? LLVMFastMathAllowContract : 0);
    l->parameter_count = LLVMCountParams(l->function);
    l->parameters = ARENA_NEW(&l->pair->arena, Attributes, l->parameter_count);
    for (unsigned i = 0; i < l->parameter_count; i++)
        l->parameters[i] = attributes_of(l->layout, l->function, i + 1);
    require_shape(l, shape_of(l->layout, LLVMGetReturnType(LLVMGlobalGetValueType(l->function))));

    uint32_t count = list_blocks(l);
    l->instructions.at = ARENA_NEW(&l->pair->arena, IrValue *, count);
    word_map_reserve(&l->values, l->parameter_count + count + count / 2);
    list_values(l);
    order_blocks(l);
    VEC_EACH (value, l->instructions)
        if (!l->pair->failed)
            scan_instruction(l, *value);
    l->current = NULL;
}

static bool uses_heap(const IrValue *value) {
    return value->rule->properties & (RULE_ALLOCATES | RULE_FREES);
}

// An allocation in a loop, or one whose exception is caught, has no object of its own.
void scan_heap(Pair *pair) {
    bool is_opaque = false;
    EACH_SIDE (l, pair)
        VEC_EACH (value, l->instructions)
            is_opaque |= uses_heap(*value) && (l->nest->innermost[(*value)->block] != NO_CYCLE ||
                                               is_caught_call((*value)->handle));
    EACH_SIDE (l, pair)
        VEC_EACH (value, l->instructions) {
            if (!uses_heap(*value))
                continue;
            l->writes_memory = true;
            l->has_calls |= is_opaque;
            l->synchronizes |= is_opaque;
            if (is_opaque)
                (*value)->rule = pair->opaque_call;
        }
}

// A launch knows as much of LDS as a pass does: it starts as garbage, and is not compared.
bool is_sealed(const Lowering *l, LLVMValueRef global) {
    if (!l->pair->sides[TARGET] || !global || !LLVMIsAGlobalVariable(global) ||
        !has_local_linkage(global) || LLVMIsGlobalConstant(global))
        return false;
    WaveSpace space = layout_space(l->layout, address_space_of(global));
    return space == SPACE_GLOBAL || (space == SPACE_LDS && !l->pair->options.for_launch);
}
