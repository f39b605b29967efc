#include "validator/module/symbols.h"

#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/module.h"
#include "core/llvm/symbol.h"
#include "core/lower/ir/difference.h"
#include "core/lower/ir/library.h"
#include "core/lower/ir/same.h"

#include <llvm-c/Comdat.h>

static bool is_discardable(LLVMValueRef global) {
    return is_defined_as(global, ROW_DISCARDABLE);
}

// Whether an initializer or an alias leads to it. Instructions are the function checker's to
// follow.
static bool is_used_by_symbol(LLVMValueRef value) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalValue(user) || (LLVMIsAConstant(user) && is_used_by_symbol(user)))
            return true;
    }
    return false;
}

static bool only_accesses(LLVMValueRef user, LLVMUseRef use) {
    if (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user))
        return LLVMIsAMemIntrinsic(user) ||
               use == LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1);
    if (LLVMIsAStoreInst(user))
        return use == LLVMGetOperandUse(user, 1);
    return LLVMIsALoadInst(user);
}

static bool is_address_significant(LLVMValueRef pointer, GHashTable *seen) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode =
            LLVMIsAInstruction(user) || LLVMIsAConstantExpr(user) ? opcode_of(user) : 0;
        bool passes_on = opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast ||
                         opcode == LLVMBitCast || opcode == LLVMPHI || opcode == LLVMSelect;
        passes_on |= g_str_has_prefix(callee_name(user), "llvm.threadlocal.address");
        if (passes_on ? g_hash_table_add(seen, user) && is_address_significant(user, seen)
                      : !only_accesses(user, use))
            return true;
    }
    return false;
}

static bool may_lose_address(LLVMValueRef source, LLVMValueRef target) {
    LLVMUnnamedAddr was = LLVMGetUnnamedAddress(source), is = LLVMGetUnnamedAddress(target);
    if (is <= was)
        return true;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return (is == LLVMLocalUnnamedAddr || has_local_linkage(target)) &&
           !is_address_significant(target, seen);
}

static bool keeps_alignment(LLVMValueRef source, LLVMValueRef target) {
    if (LLVMGetAlignment(source) == LLVMGetAlignment(target))
        return true;
    unsigned was = symbol_alignment(source), is = symbol_alignment(target);
    if (LLVMIsDeclaration(source))
        return is <= was;
    return is == was || (is > was && may_be_aligned_more(source));
}

static bool keeps_comdat_kind(LLVMValueRef source, LLVMValueRef target) {
    LLVMComdatRef was = LLVMGetComdat(source), is = LLVMGetComdat(target);
    return !was || !is || LLVMGetComdatSelectionKind(was) == LLVMGetComdatSelectionKind(is);
}

#define DIFFERS(property) (property(source) != property(target))

static const char *changed_contents(LLVMValueRef source, LLVMValueRef target) {
    if (LLVMIsAFunction(source))
        return NULL;
    if (!same_type(LLVMGlobalGetValueType(source), LLVMGlobalGetValueType(target)))
        return "type";
    if (LLVMIsAGlobalVariable(source)) {
        if (DIFFERS(LLVMIsGlobalConstant))
            return "constness";
        if (DIFFERS(LLVMIsExternallyInitialized))
            return "externally_initialized";
    }
    if (LLVMIsDeclaration(target) ||
        same_initializer(LLVMGetOperand(source, 0), LLVMGetOperand(target, 0)))
        return NULL;
    return LLVMIsAGlobalVariable(source) ? "initializer"
           : LLVMIsAGlobalAlias(source)  ? "aliasee"
                                         : "resolver";
}

static const char *changed_placement(LLVMValueRef source, LLVMValueRef target) {
    if (!LLVMIsAFunction(source) && !LLVMIsAGlobalVariable(source))
        return NULL;
    if (g_strcmp0(LLVMGetSection(source), LLVMGetSection(target)) != 0)
        return "section";
    if (!keeps_alignment(source, target))
        return "alignment";
    return keeps_comdat_kind(source, target) ? NULL : "comdat";
}

// The loader and other modules can reach what a section holds without its name.
static bool has_section(LLVMValueRef global) {
    const char *section = LLVMIsAGlobalObject(global) ? LLVMGetSection(global) : NULL;
    return section && *section;
}

static const char *changed_property(const Symbol *before, const Symbol *after) {
    LLVMValueRef source = before->global, target = after->global;
    // LangRef: an available_externally definition is, to the linker, a declaration.
    bool is_let_go = LLVMGetLinkage(source) == LLVMAvailableExternallyLinkage &&
                     LLVMGetLinkage(target) == LLVMExternalLinkage && LLVMIsDeclaration(target);
    if (DIFFERS(LLVMGetValueKind) || DIFFERS(LLVMTypeOf))
        return "kind or address space";
    if (DIFFERS(LLVMIsDeclaration) && !is_let_go)
        return "definition";
    if (DIFFERS(LLVMGetLinkage) && !is_let_go &&
        !(has_local_linkage(source) && has_local_linkage(target)))
        return "linkage";
    if (!may_lose_address(source, target))
        return "unnamed_addr";
    if (DIFFERS(LLVMGetVisibility) || DIFFERS(LLVMGetDLLStorageClass))
        return "visibility";
    if (!g_str_equal(before->keywords, after->keywords))
        return "dso_local, thread_local, comdat, partition, code model or attributes";
    if (has_local_linkage(source) && LLVMIsAGlobalVariable(source) && !is_used_by_symbol(target) &&
        !has_section(source) && !has_section(target))
        return NULL;
    const char *placement = changed_placement(source, target);
    return placement ? placement : changed_contents(source, target);
}

static bool is_known_of(void *known, LLVMAttributeRef attribute, LLVMAttributeIndex index) {
    Arena arena = {0};
    bool holds = attribute_row(attribute)->traits & ROW_DEFAULTED ||
                 attribute_list_has(attribute_list(&arena, known, index), attribute);
    arena_clear(&arena);
    return holds;
}

// A call by name is checked with its caller, but nothing follows a pointer to the function.
static char *describe_declaration(LLVMValueRef source, LLVMValueRef target) {
    bool is_only_called = true;
    for (LLVMUseRef use = LLVMGetFirstUse(target); use; use = LLVMGetNextUse(use))
        is_only_called &= only_accesses(LLVMGetUser(use), use);
    if (is_only_called)
        return NULL;
    if (DIFFERS(LLVMGetFunctionCallConv) ||
        !same_type(LLVMGlobalGetValueType(source), LLVMGlobalGetValueType(target)))
        return g_strdup("the symbol changed in its type or its calling convention");
    LLVMValueRef known =
        library_declaration(source, LLVMGetDataLayoutStr(LLVMGetGlobalParent(source)));
    g_autoptr(LLVMModule) scratch G_GNUC_UNUSED = LLVMGetGlobalParent(known);
    char *found = attribute_difference(source, target, false, is_known_of, known);
    return found ? found : metadata_difference(source, target);
}

static char *describe_change(const Symbol *before, const Symbol *after) {
    LLVMValueRef source = before->global, target = after->global;
    if (LLVMIsDeclaration(target) && !LLVMGetFirstUse(target) &&
        (LLVMIsDeclaration(source) || is_discardable(source)))
        return NULL;
    const char *property = changed_property(before, after);
    if (!property && LLVMIsAFunction(source) && LLVMIsDeclaration(target))
        return describe_declaration(source, target);
    if (!property)
        return LLVMIsAGlobalVariable(source) ? metadata_difference(source, target) : NULL;
    if (LLVMIsDeclaration(source) != LLVMIsDeclaration(target))
        return g_strdup(LLVMIsDeclaration(target) ? "its definition became a declaration"
                                                  : "its declaration became a definition");
    return g_strdup_printf("the symbol changed in its %s", property);
}

// The linker takes a comdat whole from one object, so a member may go only with all the others.
static bool leaves_comdat_short(const Symbol *gone, const Symbols *before, const Symbols *after) {
    LLVMValueRef global = gone->global;
    if (has_local_linkage(global) || !symbol_comdat(global))
        return false;
    VEC_EACH (other, before->all)
        if (symbol_comdat(other->global) == symbol_comdat(global)) {
            const Symbol *kept = symbols_find(after, value_name(other->global));
            if (kept && !LLVMIsDeclaration(kept->global))
                return true;
        }
    return false;
}

// Two files with one function each compare those, whatever they are called.
static bool is_only_function(const FunctionPairs *pairs, LLVMValueRef global) {
    return pairs->count == 1 && pairs->at[0].source == global && pairs->at[0].target;
}

static bool is_needed(LLVMValueRef global, const FunctionPairs *pairs) {
    return !LLVMIsDeclaration(global) && !is_discardable(global) &&
           !is_only_function(pairs, global);
}

// A new symbol changes nothing, unless the linker must find it, the loader acts on it, or it takes
// the calls that a compiler makes to the C library.
static bool acts_by_itself(LLVMValueRef global) {
    const char *name = value_name(global);
    if (LLVMIsDeclaration(global))
        return LLVMGetFirstUse(global) && !g_str_has_prefix(name, "llvm.") &&
               !is_library_function(name, false) && !is_library_function(name, true);
    return LLVMGetLinkage(global) == LLVMAppendingLinkage || has_section(global) ||
           (!LLVMIsAGlobalVariable(global) && is_library_function(name, false));
}

static const char module_flags[] = "llvm.module.flags";

static GPtrArray *named_nodes(LLVMModuleRef module, const char *name) {
    GPtrArray *nodes = g_ptr_array_new();
    g_ptr_array_set_size(nodes, (int)LLVMGetNamedMetadataNumOperands(module, name));
    LLVMGetNamedMetadataOperands(module, name, (LLVMValueRef *)nodes->pdata);
    return nodes;
}

static bool same_named_metadata(LLVMModuleRef one, LLVMModuleRef other, const char *name) {
    g_autoptr(GPtrArray) own = named_nodes(one, name);
    g_autoptr(GPtrArray) theirs = named_nodes(other, name);
    bool same = own->len == theirs->len;
    for (unsigned i = 0; i < own->len && same; i++)
        same = same_initializer(own->pdata[i], theirs->pdata[i]);
    return same;
}

static char *find_changed_metadata(LLVMModuleRef one, LLVMModuleRef other) {
    for (LLVMNamedMDNodeRef node = LLVMGetFirstNamedMetadata(one); node;
         node = LLVMGetNextNamedMetadata(node)) {
        size_t length;
        const char *name = LLVMGetNamedMetadataName(node, &length);
        if (!g_str_equal(name, module_flags) &&
            table_row(OF_MODULE, name, length)->class != ROW_HINT &&
            !same_named_metadata(one, other, name))
            return g_strdup_printf("!%s changed", name);
    }
    return NULL;
}

// Each is a behaviour, a key and a value.
static char *find_changed_flag(LLVMModuleRef one, LLVMModuleRef other) {
    g_autoptr(GPtrArray) own = named_nodes(one, module_flags);
    g_autoptr(GPtrArray) theirs = named_nodes(other, module_flags);
    for (unsigned i = 0; i < own->len; i++) {
        unsigned length = 0;
        const char *key = LLVMGetMDString(node_operand(own->pdata[i], 1), &length);
        bool is_kept = table_row(OF_MODULE, key, length)->class == ROW_HINT;
        for (unsigned j = 0; j < theirs->len && !is_kept; j++)
            is_kept = same_initializer(own->pdata[i], theirs->pdata[j]);
        if (!is_kept)
            return g_strdup_printf("the module flag \"%.*s\" changed", (int)length, key);
    }
    return NULL;
}

static char *describe_module_change(LLVMModuleRef before, LLVMModuleRef after) {
    size_t length;
    if (!g_str_equal(LLVMGetModuleInlineAsm(before, &length),
                     LLVMGetModuleInlineAsm(after, &length)))
        return g_strdup("the module-level assembly changed");
    char *found = find_changed_flag(before, after);
    found = found ? found : find_changed_flag(after, before);
    found = found ? found : find_changed_metadata(before, after);
    return found ? found : find_changed_metadata(after, before);
}

void symbols_compare(LLVMModuleRef before, LLVMModuleRef after, const FunctionPairs *pairs,
                     SymbolReporter *report, void *context) {
    g_auto(Symbols) sources = symbols_of(before), targets = symbols_of(after);
    VEC_EACH (source, sources.all) {
        const char *name = value_name(source->global);
        const Symbol *target = symbols_find(&targets, name);
        g_autofree char *change = target ? describe_change(source, target) : NULL;
        if (change)
            report(context, name, change);
        else if (!target && *name && is_needed(source->global, pairs))
            report(context, name, "the symbol is gone, though other modules can see it");
        else if (!target && leaves_comdat_short(source, &sources, &targets))
            report(context, name, "the symbol is gone, though the rest of its comdat stays");
    }
    VEC_EACH (target, targets.all) {
        const char *name = value_name(target->global);
        if (*name && !symbols_find(&sources, name) && acts_by_itself(target->global))
            report(context, name, "the symbol is new, and the linker acts on it");
    }
    g_autofree char *change = describe_module_change(before, after);
    if (change)
        report(context, WHOLE_MODULE, change);
}
