#include "core/lower/ir/difference.h"

#include "core/llvm/inspect.h"
#include "core/lower/ir/same.h"

typedef struct {
    bool has_body;
    PromiseChecker *holds;
    void *context;
} Rules;

static char *describe(const char *side, LLVMAttributeRef attribute, LLVMAttributeIndex index) {
    g_autofree char *name = attribute_name(attribute);
    if (index == (LLVMAttributeIndex)LLVMAttributeFunctionIndex)
        return g_strdup_printf("only the %s has %s", side, name);
    return index ? g_strdup_printf("only the %s has %s on argument %u", side, name, index - 1)
                 : g_strdup_printf("only the %s has %s on the result", side, name);
}

static bool has_row(AttributeList list, const TableRow *row) {
    VEC_EACH (attribute, list)
        if (attribute_row(*attribute) == row)
            return true;
    return false;
}

// LangRef, "byval": there the alignment is that of the slot that the argument is passed in.
static RowClass class_among(AttributeList list, const TableRow *row) {
    if (row->reader == READ_ALIGNMENT)
        VEC_EACH (attribute, list)
            if (attribute_row(*attribute)->flags & (ATTR_BYVAL | ATTR_BYREF))
                return ROW_ABI;
    return row->class;
}

static bool may_gain(const Rules *rules, AttributeList before, LLVMAttributeRef attribute,
                     LLVMAttributeIndex index) {
    const TableRow *row = attribute_row(attribute);
    switch (class_among(before, row)) {
    case ROW_HINT:
        return true;
    case ROW_ABI:
        return row->traits & ROW_DEFAULTED && !has_row(before, row) &&
               rules->holds(rules->context, attribute, index);
    case ROW_MODEL:
        return rules->has_body || rules->holds(rules->context, attribute, index);
    default:
        return attribute_is_off(attribute) || rules->holds(rules->context, attribute, index);
    }
}

static char *difference_at(const Rules *rules, AttributeList before, AttributeList after,
                           LLVMAttributeIndex index) {
    VEC_EACH (attribute, before)
        if (!attribute_list_has(after, *attribute) &&
            class_among(before, attribute_row(*attribute)) == ROW_ABI)
            return describe("source", *attribute, index);
    VEC_EACH (attribute, after)
        if (!attribute_list_has(before, *attribute) && !may_gain(rules, before, *attribute, index))
            return describe("target", *attribute, index);
    return NULL;
}

char *attribute_difference(LLVMValueRef source, LLVMValueRef target, bool has_body,
                           PromiseChecker *holds, void *context) {
    Arena arena = {0};
    char *found = NULL;
    for (int index = -1; index <= (int)LLVMCountParams(source) && !found; index++)
        found =
            difference_at(&(Rules){has_body, holds, context}, attribute_list(&arena, source, index),
                          attribute_list(&arena, target, index), index);
    arena_clear(&arena);
    return found;
}

static bool is_among(const Attachment *wanted, Attachments all) {
    VEC_EACH (other, all)
        if (other->kind == wanted->kind && same_contents(other->node, wanted->node))
            return true;
    return false;
}

// No kind has a model on a global, so those are promises there.
static char *find_lone(LLVMValueRef global, Attachments own, Attachments others, bool is_source) {
    VEC_EACH (attachment, own) {
        const TableRow *row =
            metadata_row(LLVMGetTypeContext(LLVMTypeOf(global)), attachment->kind);
        if ((is_source ? row->class == ROW_ABI : row->class != ROW_HINT) &&
            !is_among(attachment, others))
            return g_strdup_printf("only the %s has %s%s", is_source ? "source" : "target",
                                   row->name ? "that !" : "",
                                   row->name ? row->name : "metadata that has no model");
    }
    return NULL;
}

char *metadata_difference(LLVMValueRef source, LLVMValueRef target) {
    Attachments before = attachments_of(source), after = attachments_of(target);
    char *found = find_lone(source, before, after, true);
    found = found ? found : find_lone(target, after, before, false);
    VEC_FREE(before);
    VEC_FREE(after);
    return found;
}
