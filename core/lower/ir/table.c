#include "core/lower/ir/table.h"

#include <string.h>

#define ROW(its_class, its_kind, ...) {.kind = its_kind, .class = its_class, .name = __VA_ARGS__},
#define ABI(...) ROW(ROW_ABI, __VA_ARGS__)
#define PROMISE(...) ROW(ROW_PROMISE, __VA_ARGS__)
#define HINT(...) ROW(ROW_HINT, __VA_ARGS__)
#define MODEL(...) ROW(ROW_MODEL, __VA_ARGS__)

const TableRow table_rows[] = {
#include "core/lower/ir/table.def"
    {0},
};

static const TableRow no_row = {.class = ROW_ABI};

static bool name_fits(const char *pattern, const char *name, size_t length) {
    size_t fixed = strcspn(pattern, "*");
    return (pattern[fixed] ? length >= fixed : length == fixed) &&
           memcmp(pattern, name, fixed) == 0;
}

const TableRow *table_row(RowKind kind, const char *name, size_t length) {
    for (const TableRow *row = table_rows; row->name && length; row++)
        if (row->kind == kind && *row->name == *name && name_fits(row->name, name, length))
            return row;
    return &no_row;
}

// The kinds that LLVM numbers alike in every context.
typedef struct {
    const TableRow **attributes, **metadata;
    unsigned fixed_metadata;
} RowIndex;

static void *index_rows(void *unused G_GNUC_UNUSED) {
    static RowIndex index;
    LLVMContextRef context = LLVMContextCreate();
    index.fixed_metadata = LLVMGetMDKindIDInContext(context, " ", 1);
    index.metadata = g_new0(const TableRow *, index.fixed_metadata);
    index.attributes = g_new0(const TableRow *, LLVMGetLastEnumAttributeKind() + 1);
    for (const TableRow *row = table_rows; row->name; row++) {
        size_t length = strlen(row->name);
        if (row->kind == OF_ATTRIBUTE)
            index.attributes[LLVMGetEnumAttributeKindForName(row->name, length)] = row;
        unsigned kind = row->kind == OF_METADATA
                            ? LLVMGetMDKindIDInContext(context, row->name, length)
                            : index.fixed_metadata;
        if (kind < index.fixed_metadata)
            index.metadata[kind] = row;
    }
    LLVMContextDispose(context);
    return &index;
}

static const RowIndex *row_index(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, index_rows, NULL);
}

const TableRow *attribute_row(LLVMAttributeRef attribute) {
    if (LLVMIsStringAttribute(attribute)) {
        unsigned length;
        const char *key = LLVMGetStringAttributeKind(attribute, &length);
        return table_row(OF_STRING_ATTRIBUTE, key, length);
    }
    const TableRow *row = row_index()->attributes[LLVMGetEnumAttributeKind(attribute)];
    return row ? row : &no_row;
}

const TableRow *metadata_row(LLVMContextRef context, unsigned kind) {
    const RowIndex *index = row_index();
    if (kind < index->fixed_metadata)
        return index->metadata[kind] ? index->metadata[kind] : &no_row;
    for (const TableRow *row = table_rows; row->name; row++)
        if (row->kind == OF_METADATA &&
            LLVMGetMDKindIDInContext(context, row->name, strlen(row->name)) == kind)
            return row;
    return &no_row;
}

static const TableRow *row_named(RowKind kind, const char *const *names, size_t count,
                                 size_t index) {
    const char *name = index < count ? names[index] : NULL;
    return name ? table_row(kind, name, strlen(name)) : &no_row;
}

const TableRow *marker_row(LLVMValueRef call) {
    static const char *const names[] = {[LLVMTailCallKindTail] = "tail",
                                        [LLVMTailCallKindMustTail] = "musttail",
                                        [LLVMTailCallKindNoTail] = "notail"};
    LLVMTailCallKind kind = LLVMGetTailCallKind(call);
    return kind == LLVMTailCallKindNone ? NULL
                                        : row_named(OF_MARKER, names, G_N_ELEMENTS(names), kind);
}

const TableRow *linkage_row(LLVMLinkage linkage) {
    static const char *const names[] = {
        [LLVMExternalLinkage] = "external",
        [LLVMAvailableExternallyLinkage] = "available_externally",
        [LLVMLinkOnceAnyLinkage] = "linkonce",
        [LLVMLinkOnceODRLinkage] = "linkonce_odr",
        [LLVMWeakAnyLinkage] = "weak",
        [LLVMWeakODRLinkage] = "weak_odr",
        [LLVMAppendingLinkage] = "appending",
        [LLVMInternalLinkage] = "internal",
        [LLVMPrivateLinkage] = "private",
        [LLVMExternalWeakLinkage] = "extern_weak",
        [LLVMCommonLinkage] = "common",
    };
    return row_named(OF_LINKAGE, names, G_N_ELEMENTS(names), linkage);
}

bool may_be_interposed(LLVMValueRef global) {
    static const char flag[] = "SemanticInterposition";
    return !(linkage_row(LLVMGetLinkage(global))->traits & ROW_LOCAL) &&
           LLVMGetModuleFlag(LLVMGetGlobalParent(global), flag, strlen(flag));
}

bool is_defined_as(LLVMValueRef global, unsigned trait) {
    return !LLVMIsDeclaration(global) && linkage_row(LLVMGetLinkage(global))->traits & trait &&
           !(trait & (ROW_DEFINITIVE | ROW_EXACT) && may_be_interposed(global));
}
