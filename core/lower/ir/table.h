// How each attribute, kind of metadata, call marker and linkage counts. table.def has the rows.
// What has no row is treated as ABI: it must stay exactly where it is, or there is no proof.
#pragma once

#include "core/lower/ir/attributes.h"

typedef enum {
    OF_ATTRIBUTE,
    OF_STRING_ATTRIBUTE,
    OF_METADATA,
    OF_LOOP,   // a property in !llvm.loop
    OF_MARKER, // of a call
    OF_BUNDLE,
    OF_LINKAGE,
    OF_MODULE, // a module flag, or named metadata
} RowKind;

typedef enum {
    ROW_ABI,     // it must stay
    ROW_PROMISE, // the target may only drop it
    ROW_HINT,    // it is free to change
    ROW_MODEL,   // its meaning is lowered
} RowClass;

enum {
    ROW_REFUSED = 1 << 0,   // code that has it is unsupported
    ROW_EXPLOITED = 1 << 1, // passes use the promise to change what is computed
    ROW_TIMELESS = 1 << 2,  // the promise is about the operands alone, not memory or earlier events
    ROW_CHECKED = 1 << 3,   // a function may gain the promise where it plainly keeps it
    ROW_CLAIM = 1 << 4,     // on a call it is one of the Claims
    ROW_OF_VALUE = 1 << 5,  // it makes a value poison or undefined, wherever it stands
    ROW_DEFAULTED = 1 << 6, // opt fills it in from its flags where a function has none
    ROW_LOCAL = 1 << 7,     // no other module sees the symbol
    ROW_DISCARDABLE = 1 << 8,
    ROW_DEFINITIVE = 1 << 9, // the linker keeps this definition, or one that means the same
    ROW_EXACT = 1 << 10,     // it keeps this very one
};

// How an attribute's argument is read.
typedef enum {
    READ_NOTHING,
    READ_ALIGNMENT,
    READ_DEREFERENCEABLE,
    READ_OR_NULL,
    READ_POINTEE,
    READ_CLASSES,
    READ_RANGE,
    READ_INITIALIZES,
    READ_MEMORY,
    READ_CAPTURES,
} AttributeReader;

typedef struct {
    RowKind kind;
    RowClass class;
    const char *name; // a last * stands for any ending
    unsigned traits;
    AttributeFlags flags;
    AttributeReader reader;
} TableRow;

extern const TableRow table_rows[]; // the last has no name

// These never give NULL, but a row of class ROW_ABI with no name.
const TableRow *table_row(RowKind kind, const char *name, size_t length);
const TableRow *attribute_row(LLVMAttributeRef attribute);
const TableRow *metadata_row(LLVMContextRef context, unsigned kind);
const TableRow *marker_row(LLVMValueRef call); // NULL for a plain call
const TableRow *linkage_row(LLVMLinkage linkage);

static inline bool row_is(const TableRow *row, const char *name) {
    return g_strcmp0(row->name, name) == 0;
}

// Whether the module lets the loader put another definition in its place. dso_local, which would
// forbid that, is not heeded.
bool may_be_interposed(LLVMValueRef global);
// Whether it is a definition whose linkage has that trait.
bool is_defined_as(LLVMValueRef global, unsigned trait);
