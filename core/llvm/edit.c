// Edits of instructions, and of whole functions that leave their edges alone.
#include "core/llvm/edit.h"

#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

static LLVMContextRef context_of(LLVMValueRef value) {
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

static char *copy_name(LLVMValueRef value) {
    return g_strdup(value_name(value));
}

EditBuilder *edit_builder_before(LLVMValueRef instruction) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(instruction));
    LLVMPositionBuilderBefore(builder, instruction);
    return builder;
}

EditBuilder *edit_builder_at_end(LLVMBasicBlockRef block) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(LLVMBasicBlockAsValue(block)));
    LLVMPositionBuilderAtEnd(builder, block);
    return builder;
}

LLVMValueRef edit_build_intrinsic(EditBuilder *builder, const char *name, LLVMTypeRef result,
                                  LLVMValueRef argument) {
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &result, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, &argument, 1, "");
}

static void insert_before(LLVMValueRef instruction, LLVMValueRef place, const char *name) {
    g_autoptr(EditBuilder) builder = edit_builder_before(place);
    LLVMSetCurrentDebugLocation2(builder, NULL); // or it would replace the instruction's own
    LLVMInsertIntoBuilderWithName(builder, instruction, name);
}

void edit_build_assumption(EditBuilder *builder, LLVMValueRef value, const char *tag,
                           uint64_t number) {
    static const char name[] = "llvm.assume";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value));
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    LLVMValueRef operands[] = {value, LLVMConstInt(LLVMInt64TypeInContext(context), number, false)};
    LLVMValueRef truth = LLVMConstInt(LLVMInt1TypeInContext(context), 1, false);
    LLVMOperandBundleRef bundle =
        LLVMCreateOperandBundle(tag, strlen(tag), operands, number ? 2 : 1);
    LLVMBuildCallWithOperandBundles(builder, LLVMGlobalGetValueType(callee), callee, &truth, 1,
                                    &bundle, 1, "");
    LLVMDisposeOperandBundle(bundle);
}

void edit_move_before(LLVMValueRef instruction, LLVMValueRef place) {
    if (instruction == place)
        return;
    g_autofree char *name = copy_name(instruction);
    LLVMInstructionRemoveFromParent(instruction);
    insert_before(instruction, place, name);
}

LLVMValueRef edit_clone_before(LLVMValueRef instruction, LLVMValueRef place) {
    g_autofree char *name = copy_name(instruction);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    insert_before(copy, place, name);
    return copy;
}

void edit_replace(LLVMValueRef instruction, LLVMValueRef replacement) {
    if (replacement)
        LLVMReplaceAllUsesWith(instruction, replacement);
    else if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
    LLVMInstructionEraseFromParent(instruction);
}

void edit_supersede(LLVMValueRef old, LLVMValueRef instruction) {
    g_autofree char *name = copy_name(old);
    edit_replace(old, instruction);
    LLVMSetValueName2(instruction, name, strlen(name));
}

void edit_name_after(LLVMValueRef value, LLVMValueRef model, const char *suffix) {
    g_autofree char *stem = copy_name(model);
    if (!*stem)
        return;
    g_autofree char *name = g_strconcat(stem, suffix, NULL);
    LLVMSetValueName2(value, name, strlen(name));
}

bool edit_remove_dead_code(LLVMValueRef function) {
    g_auto(ValueList) all = function_instructions(function);
    g_auto(ValueList) pending = {0};
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
    VEC_EACH (instruction, all)
        if (!effects_allow_removal(*instruction) && g_hash_table_add(live, *instruction))
            VEC_PUSH(pending, *instruction);
    while (pending.count) {
        LLVMValueRef user = VEC_POP(pending);
        for (int index = 0; index < LLVMGetNumOperands(user); index++) {
            LLVMValueRef operand = LLVMGetOperand(user, index);
            if (LLVMIsAInstruction(operand) && g_hash_table_add(live, operand))
                VEC_PUSH(pending, operand);
        }
    }
    VEC_EACH (instruction, all)
        if (!g_hash_table_contains(live, *instruction))
            edit_replace(*instruction, NULL);
    return g_hash_table_size(live) != all.count;
}

static bool is_itself(LLVMValueRef phi, LLVMValueRef value) {
    return value == phi;
}

bool edit_remove_trivial_phis(LLVMValueRef function) {
    bool changed = false;
    for (bool again = true; again; changed |= again) {
        again = false;
        g_auto(ValueList) all = function_instructions(function);
        VEC_EACH (phi, all) {
            bool is_plain = LLVMIsAPHINode(*phi) &&
                            !(LLVMCanValueUseFastMathFlags(*phi) && LLVMGetFastMathFlags(*phi));
            LLVMValueRef value = is_plain ? phi_only_value(*phi, is_itself) : NULL;
            if (value) {
                edit_replace(*phi, value);
                again = true;
            }
        }
    }
    return changed;
}

static void name_in_order(const ValueList *values, char prefix) {
    for (uint32_t index = 0; index < values->count; index++) {
        char name[16];
        int length = snprintf(name, sizeof name, "%c%u", prefix, index);
        LLVMSetValueName2(values->at[index], name, prefix ? length : 0);
    }
}

void edit_tidy_names(LLVMValueRef function) {
    g_auto(ValueList) all = function_instructions(function);
    g_auto(BlockList) blocks = function_blocks(function);
    g_auto(ValueList) arguments = {0};
    g_auto(ValueList) labels = {0};
    g_auto(ValueList) results = {0};
    for (unsigned index = 0; index < LLVMCountParams(function); index++)
        VEC_PUSH(arguments, LLVMGetParam(function, index));
    VEC_EACH (block, blocks)
        VEC_PUSH(labels, LLVMBasicBlockAsValue(*block));
    VEC_EACH (instruction, all)
        if (LLVMGetTypeKind(LLVMTypeOf(*instruction)) != LLVMVoidTypeKind)
            VEC_PUSH(results, *instruction);
    // Free every old name first, or LLVM would add a suffix to a new one.
    name_in_order(&arguments, 0);
    name_in_order(&labels, 0);
    name_in_order(&results, 0);
    name_in_order(&arguments, 'a');
    name_in_order(&labels, 'b');
    name_in_order(&results, 'v');
    if (labels.count)
        LLVMSetValueName2(labels.at[0], "entry", strlen("entry"));
}

static void copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index) {
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned at = 0; at < count; at++)
        LLVMAddAttributeAtIndex(to, index, attributes[at]);
}

static LLVMValueRef clone_signature(LLVMValueRef function, const char *name) {
    LLVMValueRef copy =
        LLVMAddFunction(LLVMGetGlobalParent(function), name, LLVMGlobalGetValueType(function));
    LLVMSetFunctionCallConv(copy, LLVMGetFunctionCallConv(function));
    LLVMSetLinkage(copy, LLVMGetLinkage(function));
    if (LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(copy, LLVMGetPersonalityFn(function));
    copy_attributes(copy, function, LLVMAttributeFunctionIndex);
    for (unsigned index = 0; index <= LLVMCountParams(function); index++)
        copy_attributes(copy, function, index);
    size_t count;
    LLVMValueMetadataEntry *metadata = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned at = 0; at < count; at++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(metadata, at);
        if (node != LLVMGetSubprogram(function))
            LLVMGlobalSetMetadata(copy, LLVMValueMetadataEntriesGetKind(metadata, at), node);
    }
    LLVMDisposeValueMetadataEntries(metadata);
    return copy;
}

static LLVMValueRef clone_instruction(LLVMBuilderRef builder, LLVMValueRef original,
                                      GHashTable *copies) {
    g_autofree char *name = copy_name(original);
    if (!LLVMIsAPHINode(original)) {
        LLVMValueRef copy = LLVMInstructionClone(original);
        LLVMInstructionSetDebugLoc(copy, NULL);
        LLVMInsertIntoBuilderWithName(builder, copy, name);
        return copy;
    }
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(original), name);
    if (LLVMCanValueUseFastMathFlags(original))
        LLVMSetFastMathFlags(phi, LLVMGetFastMathFlags(original));
    for (unsigned entry = 0; entry < LLVMCountIncoming(original); entry++) {
        LLVMValueRef value = LLVMGetIncomingValue(original, entry);
        LLVMBasicBlockRef from = g_hash_table_lookup(copies, LLVMGetIncomingBlock(original, entry));
        LLVMAddIncoming(phi, &value, &from, 1);
    }
    return phi;
}

LLVMValueRef edit_clone_function(LLVMValueRef function, const char *name, GHashTable *copies) {
    g_autoptr(GHashTable) map = copies ? g_hash_table_ref(copies) : g_hash_table_new(NULL, NULL);
    LLVMValueRef copy = clone_signature(function, name);
    for (unsigned index = 0; index < LLVMCountParams(function); index++) {
        edit_name_after(LLVMGetParam(copy, index), LLVMGetParam(function, index), "");
        g_hash_table_insert(map, LLVMGetParam(function, index), LLVMGetParam(copy, index));
    }
    g_auto(BlockList) blocks = function_blocks(function);
    VEC_EACH (block, blocks) {
        g_autofree char *label = copy_name(LLVMBasicBlockAsValue(*block));
        g_hash_table_insert(map, *block,
                            LLVMAppendBasicBlockInContext(context_of(function), copy, label));
    }
    VEC_EACH (block, blocks) {
        g_autoptr(EditBuilder) builder = edit_builder_at_end(g_hash_table_lookup(map, *block));
        for (LLVMValueRef at = LLVMGetFirstInstruction(*block); at; at = LLVMGetNextInstruction(at))
            g_hash_table_insert(map, at, clone_instruction(builder, at, map));
    }
    g_auto(ValueList) all = function_instructions(copy);
    VEC_EACH (user, all) {
        for (int index = 0; index < LLVMGetNumOperands(*user); index++) {
            LLVMValueRef operand = g_hash_table_lookup(map, LLVMGetOperand(*user, index));
            if (operand)
                LLVMSetOperand(*user, index, operand);
        }
    }
    return copy;
}
