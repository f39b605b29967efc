// The attributes of a function, a call, a parameter or a result, as flags and numbers.
#include "core/lower/ir/attributes.h"

#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/llvm/module.h"
#include "core/support/rng.h"

#include <string.h>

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
} Reader;

typedef struct {
    const char *name;
    AttributeFlags flags;
    Reader reader;
} Meaning;

static const Meaning meanings[] = {
    {"align", 0, READ_ALIGNMENT},
    {"allocalign", ATTR_ALLOCATOR, READ_NOTHING},
    {"allockind", ATTR_ALLOCATOR, READ_NOTHING},
    {"allocptr", ATTR_ALLOCATOR, READ_NOTHING},
    {"allocsize", ATTR_ALLOCATOR, READ_NOTHING},
    {"byref", ATTR_NOUNDEF, READ_POINTEE},
    {"byval", ATTR_BYVAL | ATTR_NOUNDEF, READ_POINTEE},
    {"captures", 0, READ_CAPTURES},
    {"convergent", ATTR_CONVERGENT, READ_NOTHING},
    {"dead_on_return", ATTR_DEAD_ON_RETURN, READ_NOTHING},
    {"dead_on_unwind", ATTR_DEAD_ON_UNWIND, READ_NOTHING},
    {"dereferenceable", ATTR_NOUNDEF, READ_DEREFERENCEABLE},
    {"dereferenceable_or_null", ATTR_NOUNDEF, READ_OR_NULL},
    {"initializes", ATTR_INITIALIZES, READ_INITIALIZES},
    {"inreg", ATTR_INREG, READ_NOTHING},
    {"memory", 0, READ_MEMORY},
    {"mustprogress", ATTR_MUSTPROGRESS, READ_NOTHING},
    {"noalias", ATTR_NOALIAS, READ_NOTHING},
    {"nobuiltin", ATTR_NOBUILTIN, READ_NOTHING},
    {"nocallback", ATTR_NOCALLBACK, READ_NOTHING},
    {"nocapture", ATTRS_NO_CAPTURE, READ_NOTHING},
    {"nocreateundeforpoison", ATTR_MAKES_NO_POISON, READ_NOTHING},
    {"nofpclass", 0, READ_CLASSES},
    {"nofree", ATTR_NOFREE, READ_NOTHING},
    {"nonnull", ATTR_NONNULL, READ_NOTHING},
    {"norecurse", ATTR_NORECURSE, READ_NOTHING},
    {"noreturn", ATTR_NORETURN, READ_NOTHING},
    {"nosync", ATTR_NOSYNC, READ_NOTHING},
    {"noundef", ATTR_NOUNDEF, READ_NOTHING},
    {"nounwind", ATTR_NOUNWIND, READ_NOTHING},
    {"null_pointer_is_valid", ATTR_NULL_IS_VALID, READ_NOTHING},
    {"range", 0, READ_RANGE},
    {"readnone", ATTR_NO_READ | ATTR_NO_WRITE, READ_NOTHING},
    {"readonly", ATTR_NO_WRITE, READ_NOTHING},
    {"returned", ATTR_RETURNED, READ_NOTHING},
    {"returns_twice", ATTR_RETURNS_TWICE, READ_NOTHING},
    {"signext", ATTR_SIGNEXT, READ_NOTHING},
    {"speculatable", ATTR_SPECULATABLE, READ_NOTHING},
    {"sret", ATTR_NOUNDEF, READ_POINTEE},
    {"strictfp", ATTR_NOBUILTIN, READ_NOTHING}, // libm then heeds the rounding mode
    {"willreturn", ATTR_WILLRETURN | ATTR_MUSTPROGRESS, READ_NOTHING},
    {"writable", ATTR_WRITABLE, READ_NOTHING},
    {"writeonly", ATTR_NO_READ, READ_NOTHING},
    {"zeroext", ATTR_ZEROEXT, READ_NOTHING},
};

// Hints, instrumentation and details of the ABI.
static const char meaningless[] =
    "alignstack alwaysinline builtin cold disable_sanitizer_instrumentation "
    "elementtype fn_ret_thunk_extern hot hybrid_patchable immarg inlinehint jumptable minsize nest "
    "nocf_check noduplicate noext noimplicitfloat noinline nomerge nonlazybind noprofile noredzone "
    "nosanitize_bounds nosanitize_coverage optdebug optforfuzzing optnone optsize safestack "
    "sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag "
    "sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread "
    "sanitize_type shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong "
    "swiftasync swiftself uwtable vscale_range";

static void *index_meanings(void *unused G_GNUC_UNUSED) {
    static const Meaning nothing = {0};
    const Meaning **by_kind = g_new0(const Meaning *, LLVMGetLastEnumAttributeKind() + 1);
    for (const Meaning *it = meanings; it < meanings + G_N_ELEMENTS(meanings); it++)
        by_kind[attribute_kind(it->name)] = it;
    for (const char *name = meaningless; *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        by_kind[LLVMGetEnumAttributeKindForName(name, length)] = &nothing;
        name += length;
    }
    return by_kind;
}

// LLVM keeps two bits for each location: it may be read, and it may be written.
static AttributeFlags memory_flags(uint64_t effects) {
    enum {
        ARGUMENTS,
        INACCESSIBLE,
        ERRNO,
        PLAIN = ERRNO + (LLVM_VERSION_MAJOR >= 21),
        TARGET_0,
        TARGET_1,
        COUNT
    };
    uint64_t may[COUNT];
    for (unsigned location = 0; location < COUNT; location++)
        may[location] = effects >> 2 * location & 3;
    // The target's own state mostly has the default, which says nothing about the inaccessible.
    uint64_t hidden = may[INACCESSIBLE] | ((may[TARGET_0] | may[TARGET_1]) & ~may[PLAIN]);
    return ATTRS_NO_MEMORY &
           ~(may[ARGUMENTS] * ATTR_NO_ARGUMENT_READ | hidden * ATTR_NO_HIDDEN_READ |
             may[ERRNO] * (ATTR_NO_ERRNO_READ | ATTR_NO_OTHER_READ) |
             may[PLAIN] * (ATTR_NO_PLAIN_READ | ATTR_NO_OTHER_READ));
}

// Four bits for the result, and above them four for anywhere else.
static AttributeFlags capture_flags(uint64_t captured) {
    enum { NULLNESS = 1, ADDRESS = 2, READING = 4, WRITING = 8, ALL = 15 };
    uint64_t returned = captured & ALL, kept = captured >> 4;
    return (kept & READING ? 0 : ATTR_NOT_KEPT) | (kept & WRITING ? 0 : ATTR_KEPT_TO_READ) |
           (kept & NULLNESS ? 0 : ATTR_NULLNESS_UNSEEN) |
           (kept & ADDRESS ? 0 : ATTR_ADDRESS_UNSEEN) |
           (returned & READING ? 0 : ATTR_NOT_RETURNED) |
           (returned == ALL ? 0 : ATTR_NOT_WHOLLY_RETURNED);
}

static void raise_to(uint64_t *number, uint64_t least) {
    *number = MAX(*number, least);
}

static void add_attribute(const Layout *layout, Attributes *set, LLVMAttributeRef attribute) {
    static GOnce once = G_ONCE_INIT;
    const Meaning **by_kind = g_once(&once, index_meanings, NULL);
    if (LLVMIsStringAttribute(attribute))
        return;
    const Meaning *meaning = by_kind[LLVMGetEnumAttributeKind(attribute)];
    set->flags |= meaning ? meaning->flags : ATTR_UNKNOWN;
    if (!meaning)
        return;
    switch (meaning->reader) {
    case READ_NOTHING:
        break;
    case READ_ALIGNMENT:
        raise_to(&set->alignment, LLVMGetEnumAttributeValue(attribute));
        break;
    case READ_DEREFERENCEABLE:
        raise_to(&set->dereferenceable, LLVMGetEnumAttributeValue(attribute));
        break;
    case READ_OR_NULL:
        raise_to(&set->dereferenceable_or_null, LLVMGetEnumAttributeValue(attribute));
        break;
    case READ_POINTEE:
        if (!has_fixed_size(LLVMGetTypeAttributeValue(attribute))) {
            set->flags |= ATTR_UNKNOWN;
            break;
        }
        set->pointee_bytes =
            LLVMStoreSizeOfType(layout->data, LLVMGetTypeAttributeValue(attribute));
        raise_to(&set->dereferenceable, set->pointee_bytes);
        break;
    case READ_INITIALIZES:
        set->initializes = set->initializes ? set->initializes : attribute;
        break;
    case READ_CLASSES:
        set->excluded_classes |= LLVMGetEnumAttributeValue(attribute);
        break;
    case READ_RANGE:
        if (!set->range_count || set->ranges[0] != attribute)
            set->ranges[set->range_count++] = attribute;
        break;
    case READ_MEMORY:
        set->flags |= memory_flags(LLVMGetEnumAttributeValue(attribute));
        break;
    case READ_CAPTURES:
        set->flags |= capture_flags(LLVMGetEnumAttributeValue(attribute));
        break;
    }
}

static void add_attributes(const Layout *layout, Attributes *set, LLVMValueRef holder,
                           LLVMAttributeIndex index) {
    bool is_function = LLVMIsAFunction(holder);
    unsigned count = is_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                 : LLVMGetCallSiteAttributeCount(holder, index);
    if (!count)
        return;
    LLVMAttributeRef *list = ARENA_NEW(layout->arena, LLVMAttributeRef, count);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, list);
    for (unsigned i = 0; i < count; i++)
        add_attribute(layout, set, list[i]);
}

Attributes attributes_of(const Layout *layout, LLVMValueRef holder, LLVMAttributeIndex index) {
    Attributes set = {0};
    add_attributes(layout, &set, holder, index);
    LLVMValueRef callee = LLVMIsAFunction(holder) ? NULL : direct_callee(holder);
    if (!callee)
        return set;
    add_attributes(layout, &set, callee, index);
    LLVMValueRef voucher = pointer_map_get(&layout->vouchers, callee);
    if (voucher)
        add_attributes(layout, &set, voucher, index);
    return set;
}

uint64_t abi_of(const Attributes *attributes) {
    AttributeFlags flags = attributes->flags & ATTRS_ABI;
    return flags & ATTR_BYVAL ? hash_combine(flags, attributes->pointee_bytes) : flags;
}

// Printing its own holder would number the whole module, so a scratch declaration holds it.
static char *attribute_text(LLVMAttributeRef attribute, LLVMTypeRef type) {
    LLVMModuleRef scratch = LLVMModuleCreateWithNameInContext("", LLVMGetTypeContext(type));
    LLVMValueRef holder = LLVMAddFunction(scratch, "f", LLVMFunctionType(type, &type, 1, false));
    LLVMAddAttributeAtIndex(holder, 1, attribute);
    char *text = value_text(holder);
    LLVMDisposeModule(scratch);
    return text;
}

ByteRanges initialized_ranges(LLVMAttributeRef attribute, LLVMTypeRef type) {
    g_autofree char *text = attribute_text(attribute, type);
    ByteRanges ranges = {0};
    for (const char *at = strstr(text, "((") + 1; (at = strchr(at, '('));) {
        int64_t from = (int64_t)parse_bits(at + 1, &at);
        VEC_PUSH(ranges, {from, (int64_t)parse_bits(at + strlen(", "), &at)});
    }
    return ranges;
}

Range range_attribute_value(LLVMAttributeRef attribute, LLVMTypeRef type) {
    g_autofree char *text = attribute_text(attribute, type);
    Bits ones = bits_ones(LLVMGetIntTypeWidth(type));
    const char *at = strchr(strstr(text, "range("), ' ') + 1;
    Bits low = parse_bits(at, &at);
    return (Range){low & ones, parse_bits(at + strlen(", "), NULL) & ones};
}
