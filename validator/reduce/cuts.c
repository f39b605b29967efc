#include "validator/reduce/cuts.h"

#include "core/llvm/edit.h"
#include "core/llvm/retype.h"

#include <llvm-c/Target.h>
#include <string.h>

enum { GLOBAL_SPACE = 1, WIDEST_ROW = 64, SLOT_BYTES = 16, SLOTS_IN_A_PLANE = 1024 };

// A new parameter with a plane for each value, and in each plane a slot for each work-item.
typedef struct {
    LLVMValueRef kernel, own_slot;
    unsigned planes;
} Buffer;

bool is_kernel(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv &&
           !LLVMGetFirstUse(function);
}

static LLVMValueRef build_id(EditBuilder *builder, LLVMModuleRef module, const char *name) {
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, NULL, 0, "");
}

static LLVMValueRef build_work_item(EditBuilder *builder, LLVMValueRef kernel) {
    static const char row_name[] = "llvm.amdgcn.workitem.id.y";
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    LLVMValueRef id = build_id(builder, module, "llvm.amdgcn.workitem.id.x");
    if (!LLVMGetNamedFunction(module, row_name))
        return id;
    LLVMValueRef width = LLVMConstInt(LLVMTypeOf(id), WIDEST_ROW, false);
    return LLVMBuildAdd(builder, id,
                        LLVMBuildMul(builder, build_id(builder, module, row_name), width, ""), "");
}

static LLVMValueRef first_instruction(LLVMValueRef function) {
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
}

static LLVMTypeRef slot_type(LLVMValueRef kernel) {
    return LLVMArrayType2(LLVMInt8TypeInContext(LLVMGetValueContext(kernel)), SLOT_BYTES);
}

static Buffer add_buffer(LLVMValueRef kernel) {
    kernel =
        function_retype(kernel, function_result_type(kernel),
                        LLVMPointerTypeInContext(LLVMGetValueContext(kernel), GLOBAL_SPACE), false);
    g_autoptr(EditBuilder) builder = edit_builder_before(first_instruction(kernel));
    LLVMValueRef id = build_work_item(builder, kernel);
    return (Buffer){
        kernel, LLVMBuildGEP2(builder, slot_type(kernel), LLVMGetLastParam(kernel), &id, 1, ""), 0};
}

static LLVMValueRef next_slot(Buffer *buffer, EditBuilder *builder) {
    LLVMValueRef offset = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetValueContext(buffer->kernel)),
                                       (uint64_t)SLOTS_IN_A_PLANE * buffer->planes++, false);
    return LLVMBuildGEP2(builder, slot_type(buffer->kernel), buffer->own_slot, &offset, 1, "");
}

// The sides may lay memory out differently, so a pointer is never compared.
static bool fits_slot(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef scalar =
        LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    LLVMTypeKind kind = LLVMGetTypeKind(scalar);
    LLVMModuleRef module = LLVMGetGlobalParent(instruction_function(value));
    return (kind == LLVMIntegerTypeKind || kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind ||
            kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
           LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type) <= SLOT_BYTES;
}

static EditBuilder *builder_after(LLVMValueRef value) {
    return edit_builder_before(LLVMIsAPHINode(value)
                                   ? block_first_non_phi(LLVMGetInstructionParent(value))
                                   : LLVMGetNextInstruction(value));
}

static ValueList in_reverse_postorder(LLVMValueRef function) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    IndexVec order = graph_reverse_postorder(cfg->graph);
    ValueList all = {0};
    VEC_EACH (node, order) {
        g_auto(ValueList) some = block_instructions(cfg->blocks.at[*node]);
        VEC_EACH (instruction, some)
            VEC_PUSH(all, *instruction);
    }
    VEC_FREE(order);
    return all;
}

void cut_tail(LLVMValueRef kernel, unsigned count) {
    g_auto(ValueList) all = in_reverse_postorder(kernel);
    Buffer buffer = add_buffer(kernel);
    g_auto(ValueList) ends = {0};
    for (unsigned i = all.count - MIN(count, all.count); i < all.count; i++)
        if (LLVMIsATerminatorInst(all.at[i]))
            VEC_PUSH(ends, all.at[i]);
        else
            edit_replace(all.at[i], NULL);
    VEC_EACH (end, ends) {
        g_autoptr(EditBuilder) builder = edit_builder_before(*end);
        edit_replace_terminator(*end, LLVMBuildRetVoid(builder), LLVMConstNull);
    }
    edit_remove_unreachable_blocks(buffer.kernel);
    // From the last, so that an unused address leaves its index unused in time.
    g_auto(ValueList) kept = in_reverse_postorder(buffer.kernel);
    for (unsigned i = kept.count; i--;) {
        LLVMValueRef value = kept.at[i];
        if (LLVMGetFirstUse(value) || value == buffer.own_slot)
            continue;
        if (LLVMIsAGetElementPtrInst(value) || LLVMIsAInsertValueInst(value)) {
            LLVMInstructionEraseFromParent(value);
        } else if (!LLVMIsATerminatorInst(value) && fits_slot(value)) {
            g_autoptr(EditBuilder) builder = builder_after(value);
            LLVMBuildStore(builder, value, next_slot(&buffer, builder));
        }
    }
}

static bool is_part_of_address(LLVMValueRef value, unsigned depth) {
    g_auto(ValueList) users = value_users(value);
    VEC_EACH (user, users)
        if (LLVMIsAGetElementPtrInst(*user) ||
            (depth && (LLVMIsABinaryOperator(*user) || LLVMIsACastInst(*user)) &&
             is_part_of_address(*user, depth - 1)))
            return true;
    return false;
}

static bool uses_any(LLVMValueRef instruction, GHashTable *values) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (g_hash_table_contains(values, LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

void cut_head(LLVMValueRef kernel, unsigned count) {
    enum { ADDRESS_DEPTH = 3, CONSTANT_SPACE = 4 };
    g_auto(ValueList) all = in_reverse_postorder(kernel);
    Buffer buffer = add_buffer(kernel);
    g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL);
    count = MIN(count, all.count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = all.at[i];
        // Constant memory holds the launch's sizes, which must stay consistent.
        if (LLVMIsALoadInst(value)
                ? LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(value, 0))) != CONSTANT_SPACE
                : uses_any(value, loaded))
            g_hash_table_add(loaded, value);
    }
    for (unsigned i = count; i--;) {
        LLVMValueRef value = all.at[i];
        if (LLVMIsATerminatorInst(value))
            continue;
        if (!LLVMGetFirstUse(value)) {
            LLVMInstructionEraseFromParent(value);
        } else if (g_hash_table_contains(loaded, value) && fits_slot(value) &&
                   !(is_part_of_address(value, ADDRESS_DEPTH) && shrink_to_work_item(value, 0))) {
            g_autoptr(EditBuilder) builder = builder_after(value);
            edit_replace(
                value, LLVMBuildLoad2(builder, LLVMTypeOf(value), next_slot(&buffer, builder), ""));
        }
    }
}

bool shrink_to_work_item(LLVMValueRef instruction, unsigned variant) {
    LLVMValueRef kernel = instruction_function(instruction);
    if (variant || !is_kernel(kernel) || !LLVMGetFirstUse(instruction) ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
        return false;
    g_autoptr(EditBuilder) builder = edit_builder_before(first_instruction(kernel));
    edit_replace(instruction, LLVMBuildIntCast2(builder, build_work_item(builder, kernel),
                                                LLVMTypeOf(instruction), false, ""));
    return true;
}
