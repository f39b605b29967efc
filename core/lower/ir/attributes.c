// The attributes of a function, a call, a parameter or a result, as flags and numbers.
#include "core/lower/ir/attributes.h"

#include "core/llvm/inspect.h"
#include "core/llvm/module.h"
#include "core/lower/ir/same.h"
#include "core/lower/ir/table.h"
#include "core/support/rng.h"

#include <string.h>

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
    uint64_t parts = may[INACCESSIBLE] | may[TARGET_0] << 2 | may[TARGET_1] << 4;
    return (ATTRS_NO_MEMORY | ATTRS_NO_HIDDEN_PART) &
           ~(parts * ATTR_FIRST_HIDDEN_PART | may[ARGUMENTS] * ATTR_NO_ARGUMENT_READ |
             hidden * ATTR_NO_HIDDEN_READ | may[ERRNO] * (ATTR_NO_ERRNO_READ | ATTR_NO_OTHER_READ) |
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
           (returned & WRITING ? 0 : ATTR_RETURNED_TO_READ) |
           (returned & ADDRESS ? 0 : ATTR_ADDRESS_NOT_RETURNED) |
           (returned & NULLNESS ? 0 : ATTR_NULLNESS_NOT_RETURNED);
}

static void raise_to(uint64_t *number, uint64_t least) {
    *number = MAX(*number, least);
}

static void add_attribute(const Layout *layout, Attributes *set, LLVMAttributeRef attribute) {
    if (LLVMIsStringAttribute(attribute))
        return;
    const TableRow *row = attribute_row(attribute);
    set->flags |= row->flags | (row->traits & ROW_REFUSED ? ATTR_UNKNOWN : 0);
    switch (row->reader) {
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

AttributeList attribute_list(Arena *arena, LLVMValueRef holder, LLVMAttributeIndex index) {
    bool is_function = LLVMIsAFunction(holder);
    AttributeList list = {.count = is_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                               : LLVMGetCallSiteAttributeCount(holder, index)};
    if (!list.count)
        return list;
    list.at = ARENA_NEW(arena, LLVMAttributeRef, list.count);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, list.at);
    return list;
}

static void add_attributes(const Layout *layout, Attributes *set, LLVMValueRef holder,
                           LLVMAttributeIndex index) {
    AttributeList list = attribute_list(layout->arena, holder, index);
    VEC_EACH (attribute, list)
        add_attribute(layout, set, *attribute);
}

Attributes attributes_of(const Layout *layout, LLVMValueRef holder, LLVMAttributeIndex index) {
    Attributes set = {0};
    add_attributes(layout, &set, holder, index);
    LLVMValueRef callee = LLVMIsAFunction(holder) ? NULL : direct_callee(holder);
    if (!callee)
        return set;
    add_attributes(layout, &set, callee, index);
    LLVMValueRef summary = pointer_map_get(&layout->summaries, callee);
    if (summary)
        add_attributes(layout, &set, summary, index);
    return set;
}

bool attribute_list_has(AttributeList list, LLVMAttributeRef attribute) {
    VEC_EACH (other, list)
        if (same_attribute(*other, attribute))
            return true;
    return false;
}

bool attribute_is_off(LLVMAttributeRef attribute) {
    unsigned length = 0;
    const char *value =
        LLVMIsStringAttribute(attribute) ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length == strlen("false") && memcmp(value, "false", length) == 0 &&
           !(attribute_row(attribute)->traits & ROW_CHECKED);
}

char *attribute_name(LLVMAttributeRef attribute) {
    if (!LLVMIsStringAttribute(attribute)) {
        const char *name = attribute_row(attribute)->name;
        return g_strdup(name ? name : "an attribute that has no model");
    }
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    return g_strdup_printf("\"%.*s\"", (int)length, key);
}

uint64_t attribute_digest(const Layout *layout, LLVMAttributeRef attribute) {
    LLVMTypeRef type = LLVMIsTypeAttribute(attribute) ? LLVMGetTypeAttributeValue(attribute) : NULL;
    if (!type || !has_fixed_size(type))
        return hash_word((uintptr_t)attribute);
    return hash_combine(hash_combine(LLVMGetEnumAttributeKind(attribute),
                                     LLVMABIAlignmentOfType(layout->data, type)),
                        LLVMStoreSizeOfType(layout->data, type));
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
