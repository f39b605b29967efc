// The target's pointers, and LLVM types flattened into scalars.
#pragma once

#include "core/support/arena.h"
#include "core/support/word_map.h"
#include "core/wave/interface.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

// amdgcn's address spaces.
enum { AS_FLAT, AS_GLOBAL, AS_REGION, AS_LDS, AS_CONSTANT, AS_PRIVATE, AS_CONSTANT_32BIT };
enum { AS_FAT_POINTER = 7, AS_BUFFER_RESOURCE, AS_STRIDED_POINTER };

// The scalars of a fat pointer, in the order in which calls pass them. A strided one has all three.
enum { FAT_RESOURCE, FAT_OFFSET, FAT_INDEX };

typedef struct {
    uint32_t count;
    WaveType *types;
    bool is_void, has_pointer, has_fat_pointer;
    bool has_resource; // a pointer that is only bits here, though memory is reached through it
    bool is_wide;      // its first two scalars are one integer: the low 128 bits, and the rest
    bool has_padding;  // in memory, between or after its fields
    LLVMTypeRef unsupported; // the part that has no model, or NULL
} Shape;

typedef struct {
    LLVMTargetDataRef data;
    const char *text;
    char *own_text; // if the module has no layout, and `data` was made for it
    bool is_amdgcn, big_endian;
    bool splits_fat_pointers, splits_wide_integers; // otherwise they have no model
    Arena *arena;
    WordMap shapes;
    WordMap summaries; // for a callee, a function whose attributes hold of it too
} Layout;

Layout layout_of(LLVMModuleRef module, Arena *arena);
void layout_clear(Layout *layout);

// Types that carry no data (void, label, token, metadata) have no scalars.
const Shape *shape_of(Layout *layout, LLVMTypeRef type);

// The element of a vector; any other type itself.
LLVMTypeRef scalar_type(LLVMTypeRef type);
unsigned address_space_of(LLVMValueRef pointer);
WaveSpace layout_space(const Layout *layout, unsigned address_space);
// How many low bits of a pointer getelementptr changes.
unsigned layout_index_width(const Layout *layout, unsigned address_space);
bool layout_is_constant_space(const Layout *layout, unsigned address_space);

// Whether it has a size that is known at compile time.
bool has_fixed_size(LLVMTypeRef type);

// The members of a struct, array or vector.
uint64_t member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, uint64_t index);
// In bytes. The elements of a vector must be whole bytes.
uint64_t member_offset(const Layout *layout, LLVMTypeRef type, uint64_t index);

enum { MAX_CONSTANT_OFFSET = 1 << 24 }; // either way; sums this small wrap in no address space

// Adds the offset of a getelementptr, unless that is not constant or the sum is too large.
bool add_constant_offset(LLVMTargetDataRef data, LLVMValueRef gep, int64_t *total);

static inline WaveType integer_type(unsigned width) {
    return (WaveType){.kind = TYPE_INTEGER, .width = width};
}

static inline unsigned bytes_of(unsigned width) {
    return (width + 7) / 8;
}
