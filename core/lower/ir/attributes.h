// The attributes of a function, a call, a parameter or a result, as flags and numbers.
#pragma once

#include "core/lower/ir/shape.h"

// Nearly all are promises, so two sets combine with |.
typedef uint64_t AttributeFlags;
#define ATTRIBUTE(bit) ((AttributeFlags)1 << (bit))

// Of values.
#define ATTR_NOUNDEF ATTRIBUTE(0)
#define ATTR_NONNULL ATTRIBUTE(1)
#define ATTR_NOALIAS ATTRIBUTE(2)
#define ATTR_INREG ATTRIBUTE(3)
#define ATTR_RETURNED ATTRIBUTE(4)
#define ATTR_NO_READ ATTRIBUTE(5)
#define ATTR_NO_WRITE ATTRIBUTE(6)
#define ATTR_WRITABLE ATTRIBUTE(7)
#define ATTR_BYVAL ATTRIBUTE(8)
#define ATTR_DEAD_ON_RETURN ATTRIBUTE(9)
#define ATTR_INITIALIZES ATTRIBUTE(10)
#define ATTR_NOT_KEPT ATTRIBUTE(11)       // its provenance is not captured, except by returning it
#define ATTR_NOT_RETURNED ATTRIBUTE(12)   // nor by returning it
#define ATTR_ADDRESS_UNSEEN ATTRIBUTE(13) // these three also leave the result aside
#define ATTR_NULLNESS_UNSEEN ATTRIBUTE(14)
#define ATTR_KEPT_TO_READ ATTRIBUTE(15) // no captured copy is written through
#define ATTR_RETURNED_TO_READ ATTRIBUTE(16)
#define ATTR_ADDRESS_NOT_RETURNED ATTRIBUTE(37)
#define ATTR_NULLNESS_NOT_RETURNED ATTRIBUTE(38)
#define ATTR_BYREF ATTRIBUTE(17)
#define ATTR_DEAD_ON_UNWIND ATTRIBUTE(19)
// Of functions.
#define ATTR_NOFREE ATTRIBUTE(20)
#define ATTR_NORETURN ATTRIBUTE(21)
#define ATTR_WILLRETURN ATTRIBUTE(22)
#define ATTR_NOUNWIND ATTRIBUTE(23)
#define ATTR_NOSYNC ATTRIBUTE(24)
#define ATTR_NORECURSE ATTRIBUTE(25)
#define ATTR_NOCALLBACK ATTRIBUTE(26)
#define ATTR_MUSTPROGRESS ATTRIBUTE(27)
#define ATTR_CONVERGENT ATTRIBUTE(28)
#define ATTR_SPECULATABLE ATTRIBUTE(29)
#define ATTR_NULL_IS_VALID ATTRIBUTE(30)
#define ATTR_NOBUILTIN ATTRIBUTE(31)
#define ATTR_ALLOCATOR ATTRIBUTE(32)
#define ATTR_RETURNS_TWICE ATTRIBUTE(33)
#define ATTR_MAKES_NO_POISON ATTRIBUTE(34)
#define ATTR_UNIFORM ATTRIBUTE(35) // lanes that pass the same arguments get the same result
#define ATTR_NODUPLICATE ATTRIBUTE(36)
// What memory(...) rules out: of its arguments, of state that the module cannot reach, of the rest.
#define ATTR_NO_ARGUMENT_READ ATTRIBUTE(40)
#define ATTR_NO_ARGUMENT_WRITE ATTRIBUTE(41)
#define ATTR_NO_HIDDEN_READ ATTRIBUTE(42)
#define ATTR_NO_HIDDEN_WRITE ATTRIBUTE(43)
#define ATTR_NO_OTHER_READ ATTRIBUTE(44)
#define ATTR_NO_OTHER_WRITE ATTRIBUTE(45)
// The rest is errno and plain memory. A promise about only one of them has no model.
#define ATTR_NO_ERRNO_READ ATTRIBUTE(46)
#define ATTR_NO_ERRNO_WRITE ATTRIBUTE(47)
#define ATTR_NO_PLAIN_READ ATTRIBUTE(48)
#define ATTR_NO_PLAIN_WRITE ATTRIBUTE(49)
// Nor has one about a part of the hidden state: reads and writes of inaccessiblemem and each
// target_mem.
#define ATTR_FIRST_HIDDEN_PART ATTRIBUTE(50)
#define ATTRS_NO_HIDDEN_PART (0x3f * ATTR_FIRST_HIDDEN_PART)
// One that makes its function or call unsupported.
#define ATTR_UNKNOWN ATTRIBUTE(63)

#define ATTRS_NO_OTHER_READS (ATTR_NO_OTHER_READ | ATTR_NO_ERRNO_READ | ATTR_NO_PLAIN_READ)
#define ATTRS_NO_OTHER_WRITES (ATTR_NO_OTHER_WRITE | ATTR_NO_ERRNO_WRITE | ATTR_NO_PLAIN_WRITE)
#define ATTRS_NO_READS (ATTR_NO_ARGUMENT_READ | ATTR_NO_HIDDEN_READ | ATTRS_NO_OTHER_READS)
#define ATTRS_NO_WRITES (ATTR_NO_ARGUMENT_WRITE | ATTR_NO_HIDDEN_WRITE | ATTRS_NO_OTHER_WRITES)
#define ATTRS_NO_MEMORY (ATTRS_NO_READS | ATTRS_NO_WRITES)
#define ATTRS_NO_CAPTURE                                                                           \
    (ATTR_NOT_KEPT | ATTR_NOT_RETURNED | ATTR_ADDRESS_UNSEEN | ATTR_NULLNESS_UNSEEN |              \
     ATTR_KEPT_TO_READ | ATTR_RETURNED_TO_READ | ATTR_ADDRESS_NOT_RETURNED |                       \
     ATTR_NULLNESS_NOT_RETURNED)

typedef struct {
    AttributeFlags flags;
    uint64_t dereferenceable, dereferenceable_or_null, alignment;
    uint64_t pointee_bytes; // of byval and its kin
    LLVMAttributeRef initializes;
    unsigned excluded_classes; // of floats, as llvm.is.fpclass numbers them
    unsigned range_count;
    LLVMAttributeRef ranges[3]; // a call's, its callee's and its summary's
} Attributes;

typedef struct {
    LLVMAttributeRef *at;
    unsigned count;
} AttributeList;

// Values from low up to high, which is left out, wrapping.
typedef struct {
    Bits low, high;
} Range;

typedef struct {
    int64_t from, to;
} ByteRange;

typedef VEC(ByteRange) ByteRanges;

// `holder` is a function or a call; a call has its callee's attributes too.
Attributes attributes_of(const Layout *layout, LLVMValueRef holder, LLVMAttributeIndex index);

// Slow: the C API hides these, so they are printed. `type` is the scalar that they apply to.
Range range_attribute_value(LLVMAttributeRef attribute, LLVMTypeRef type);
// In ascending order. The caller frees them.
ByteRanges initialized_ranges(LLVMAttributeRef attribute, LLVMTypeRef type);

// The ones that the function or call has itself. They live as long as the arena.
AttributeList attribute_list(Arena *arena, LLVMValueRef holder, LLVMAttributeIndex index);
bool attribute_list_has(AttributeList list, LLVMAttributeRef attribute);
// Whether it is a string attribute that is "false". The back end reads "amdgpu-no-*" whatever its
// value.
bool attribute_is_off(LLVMAttributeRef attribute);
// For a person; the caller frees it.
char *attribute_name(LLVMAttributeRef attribute);
// Equal for attributes that say the same, in either module of a context.
uint64_t attribute_digest(const Layout *layout, LLVMAttributeRef attribute);

static inline bool has_all(AttributeFlags flags, AttributeFlags wanted) {
    return (flags & wanted) == wanted;
}

static inline bool has_only_some(AttributeFlags flags, AttributeFlags wanted) {
    return flags & wanted && !has_all(flags, wanted);
}
