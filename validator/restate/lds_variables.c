#include "validator/restate/lds_variables.h"

#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/lower/ir/shape.h"

#include <llvm-c/Target.h>

static const char LDS_SIZE[] = "amdgpu-lds-size";

static LLVMValueRef struct_of(LLVMValueRef kernel) {
    g_autofree char *name = g_strdup_printf("llvm.amdgcn.kernel.%s.lds", value_name(kernel));
    return LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel), name);
}

static bool is_lds_variable(LLVMValueRef value) {
    return LLVMIsAGlobalVariable(value) && address_space_of(value) == AS_LDS;
}

static bool is_plain_definition(LLVMValueRef variable) {
    LLVMValueRef initial = LLVMGetInitializer(variable);
    return is_lds_variable(variable) && has_local_linkage(variable) && initial &&
           LLVMIsUndef(initial) && !LLVMIsGlobalConstant(variable) &&
           !LLVMIsThreadLocal(variable) && !LLVMIsExternallyInitialized(variable);
}

static void add_variables(ValueList *variables, LLVMValueRef value) {
    bool is_new = is_lds_variable(value);
    VEC_EACH (it, *variables)
        is_new &= *it != value;
    if (is_new)
        VEC_PUSH(*variables, value);
    for (int i = 0; !LLVMIsAGlobalValue(value) && i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAConstant(LLVMGetOperand(value, i)))
            add_variables(variables, LLVMGetOperand(value, i));
}

static ValueList lds_variables_of(LLVMValueRef function) {
    ValueList variables = {0};
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions)
        add_variables(&variables, *it);
    return variables;
}

static bool calls_a_function(LLVMValueRef kernel) {
    g_auto(ValueList) instructions = function_instructions(kernel);
    VEC_EACH (it, instructions)
        if ((LLVMIsACallInst(*it) || LLVMIsAInvokeInst(*it) || LLVMIsACallBrInst(*it)) &&
            !(direct_callee(*it) && LLVMGetIntrinsicID(direct_callee(*it))))
            return true;
    return false;
}

// The back end puts dynamic LDS after the stated size.
static bool has_its_own_room(LLVMValueRef kernel, LLVMValueRef packed) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMValueRef address = function_metadata_named(packed, "absolute_symbol");
    const char *size = string_attribute(kernel, LDS_SIZE);
    // The back end reads other spellings in its own way: a leading 0 means octal.
    g_autofree char *needed =
        g_strdup_printf("%llu", LLVMABISizeOfType(layout, LLVMGlobalGetValueType(packed)));
    if (!address || LLVMGetMDNodeNumOperands(address) != 2 || node_number(address, 0) != 0 ||
        node_number(address, 1) != 1 || g_strcmp0(size, needed) != 0)
        return false;
    g_auto(ValueList) variables = lds_variables_of(kernel);
    VEC_EACH (it, variables)
        if (*it != packed && function_metadata_named(*it, "absolute_symbol"))
            return false;
    return true;
}

bool packs_lds_variables(LLVMValueRef source, LLVMValueRef target) {
    LLVMValueRef packed = struct_of(target);
    return packed && !struct_of(source) && is_kernel(target) && is_plain_definition(packed) &&
           LLVMGetTypeKind(LLVMGlobalGetValueType(packed)) == LLVMStructTypeKind &&
           !string_attribute(source, LDS_SIZE) && !calls_a_function(target) &&
           has_its_own_room(target, packed);
}

// The order of the pass, among variables of one type.
static int compare_variables(const void *one, const void *other) {
    LLVMValueRef a = *(const LLVMValueRef *)one, b = *(const LLVMValueRef *)other;
    return strcmp(value_name(a), value_name(b));
}

// The two modules have a type each for one named struct.
static bool is_same_size(LLVMValueRef variable, LLVMTargetDataRef layout, LLVMTypeRef type) {
    LLVMTargetDataRef own = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    return LLVMABISizeOfType(own, LLVMGlobalGetValueType(variable)) ==
               LLVMABISizeOfType(layout, type) &&
           LLVMGetTypeKind(LLVMGlobalGetValueType(variable)) == LLVMGetTypeKind(type);
}

// Any choice of variables is sound, and a wrong one only loses the proof.
static LLVMValueRef add_variable_for(LLVMValueRef packed, unsigned field,
                                     const ValueList *originals) {
    LLVMModuleRef module = LLVMGetGlobalParent(packed);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMTypeRef whole = LLVMGlobalGetValueType(packed),
                type = LLVMStructGetTypeAtIndex(whole, field);
    // A variable of size zero is dynamic LDS, which no field has room for.
    if (!LLVMABISizeOfType(layout, type))
        return NULL;
    uint64_t place = LLVMOffsetOfElement(layout, whole, field) | MAX(LLVMGetAlignment(packed), 1);
    VEC_EACH (it, *originals) {
        if (!is_plain_definition(*it) || !*value_name(*it) || !is_same_size(*it, layout, type) ||
            LLVMGetNamedGlobal(module, value_name(*it)))
            continue;
        LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, type, value_name(*it), AS_LDS);
        LLVMSetLinkage(variable, LLVMGetLinkage(*it));
        LLVMSetUnnamedAddress(variable, LLVMGetUnnamedAddress(*it));
        // LDS starts with what the last workgroup left, whichever of the two it is given.
        LLVMSetInitializer(variable, LLVMIsPoison(LLVMGetInitializer(*it)) ? LLVMGetPoison(type)
                                                                           : LLVMGetUndef(type));
        LLVMSetAlignment(variable, place & -place);
        return variable;
    }
    return NULL;
}

static LLVMValueRef field_address(LLVMValueRef packed, unsigned field) {
    LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(packed)));
    LLVMValueRef indices[] = {LLVMConstNull(index), LLVMConstInt(index, field, false)};
    return LLVMConstInBoundsGEP2(LLVMGlobalGetValueType(packed), packed, indices, 2);
}

static LLVMValueRef accessed_variable(LLVMValueRef access, const ValueList *variables) {
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access) && !LLVMIsAAtomicRMWInst(access) &&
        !LLVMIsAAtomicCmpXchgInst(access))
        return NULL;
    LLVMValueRef base = underlying_object(LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL));
    VEC_EACH (it, *variables)
        if (*it == base)
            return base;
    return NULL;
}

// They hold if each scope has the accesses of one variable, and none of those excludes it.
static bool scopes_follow_variables(const ValueList *instructions, const ValueList *variables) {
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (int excludes = 0; excludes < 2; excludes++)
        VEC_EACH (it, *instructions) {
            LLVMValueRef list = metadata_named(*it, excludes ? "noalias" : "alias.scope");
            LLVMValueRef variable = list ? accessed_variable(*it, variables) : NULL;
            for (unsigned i = 0; list && i < LLVMGetMDNodeNumOperands(list); i++) {
                LLVMValueRef scope = node_operand(list, i);
                LLVMValueRef owner = g_hash_table_lookup(owners, scope);
                if (!variable || (owner && (owner == variable) == excludes))
                    return false;
                if (!excludes)
                    g_hash_table_insert(owners, scope, variable);
            }
        }
    return true;
}

static void drop_true_scopes(LLVMValueRef kernel, const ValueList *variables) {
    g_auto(ValueList) instructions = function_instructions(kernel);
    if (!scopes_follow_variables(&instructions, variables))
        return;
    VEC_EACH (it, instructions) {
        LLVMSetMetadata(*it, metadata_kind(*it, "alias.scope"), NULL);
        LLVMSetMetadata(*it, metadata_kind(*it, "noalias"), NULL);
    }
}

void unpack_lds_variables(LLVMValueRef source, LLVMValueRef target) {
    LLVMValueRef packed = struct_of(target);
    g_auto(ValueList) originals = lds_variables_of(source);
    g_auto(ValueList) variables = {0};
    if (originals.count)
        qsort(originals.at, originals.count, sizeof *originals.at, compare_variables);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(LLVMGlobalGetValueType(packed)); i++)
        VEC_PUSH(variables, add_variable_for(packed, i, &originals));
    // The first field's address is the struct's, so it goes last. It also takes each use that
    // names no field, which could otherwise reach the other variables unseen.
    if (!variables.count || !variables.at[0])
        return;
    for (unsigned i = variables.count; i--;)
        if (variables.at[i])
            LLVMReplaceAllUsesWith(i ? field_address(packed, i) : packed, variables.at[i]);
    LLVMRemoveStringAttributeAtIndex(target, LLVMAttributeFunctionIndex, LDS_SIZE,
                                     strlen(LDS_SIZE));
    drop_true_scopes(target, &variables);
}
