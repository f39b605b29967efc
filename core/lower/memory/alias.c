// TBAA tags and alias scopes as alias classes, which the two sides share.
#include "core/lower/memory/memory.h"

// Two modules do not share their distinct nodes, so a scope is known by the order of first mention.
typedef struct {
    LLVMValueRef tag;
    uint64_t scopes, apart_from;
} AliasClass;

enum { MAX_SCOPES = 64 };

typedef struct AliasTable {
    AliasClass classes[MAX_ALIAS_CLASSES];
    unsigned count;
    LLVMValueRef scopes[2][MAX_SCOPES];
    unsigned scope_counts[2];
    uint64_t same_domain[MAX_SCOPES]; // by the source's
    bool checked[2], scopes_usable[2];
} AliasTable;

// The field of a struct type at the offset, or a scalar type's parent. NULL at the root.
static LLVMValueRef descend(LLVMValueRef type, uint64_t *offset) {
    unsigned field = 1;
    while (node_operand(type, field + 2) && node_number(type, field + 3) <= *offset)
        field += 2;
    *offset -= node_number(type, field + 1);
    LLVMValueRef inner = node_operand(type, field);
    return inner && LLVMIsAMDNode(inner) ? inner : NULL;
}

static bool is_ancestor(LLVMValueRef ancestor, LLVMValueRef type) {
    while (type && type != ancestor)
        type = node_operand(type, 1);
    return type;
}

// Whether it decides, and then *aliases is the answer: `inner` may be a part of what `outer` names.
static bool contains(LLVMValueRef outer, LLVMValueRef inner, LLVMValueRef common, bool *aliases) {
    LLVMValueRef type = node_operand(outer, 0);
    if (type == node_operand(outer, 1) && type == common) {
        *aliases = true;
        return true;
    }
    for (uint64_t offset = node_number(outer, 2); type; type = descend(type, &offset))
        if (type == node_operand(inner, 0)) {
            *aliases = offset == node_number(inner, 2) || type == node_operand(outer, 1) ||
                       type == node_operand(inner, 1);
            return true;
        }
    return false;
}

// LangRef, "tbaa Metadata". Tags under different roots say nothing about each other.
static bool tags_are_disjoint(LLVMValueRef a, LLVMValueRef b) {
    if (!a || !b || a == b)
        return false;
    LLVMValueRef common = node_operand(a, 1);
    while (common && !is_ancestor(common, node_operand(b, 1)))
        common = node_operand(common, 1);
    bool aliases = false;
    return common &&
           !((contains(a, b, common, &aliases) || contains(b, a, common, &aliases)) && aliases);
}

// In some domain, all of the scopes are ones that the other access is apart from.
static bool scopes_are_apart(const AliasTable *table, uint64_t scopes, uint64_t apart_from) {
    EACH_LANE (scope, scopes)
        if (!(scopes & table->same_domain[scope] & ~apart_from))
            return true;
    return false;
}

static bool are_disjoint(const AliasTable *table, const AliasClass *a, const AliasClass *b) {
    return tags_are_disjoint(a->tag, b->tag) || scopes_are_apart(table, a->scopes, b->apart_from) ||
           scopes_are_apart(table, b->scopes, a->apart_from);
}

static LLVMValueRef scope_name(LLVMValueRef scope) {
    return node_operand(scope, 2);
}

static int find_scope(AliasTable *table, Side side, LLVMValueRef scope) {
    LLVMValueRef *known = table->scopes[side];
    for (int i = 0; i < MAX_SCOPES; i++)
        if (known[i] == scope)
            return i;
    // A target's scope is the source's first free one of that name; the prover checks the use.
    for (unsigned i = 0; side == TARGET && i < table->scope_counts[SOURCE]; i++)
        if (!known[i] && scope_name(table->scopes[SOURCE][i]) == scope_name(scope)) {
            known[i] = scope;
            return (int)i;
        }
    if (side == TARGET || table->scope_counts[SOURCE] == MAX_SCOPES)
        return -1;
    unsigned index = table->scope_counts[SOURCE]++;
    known[index] = scope;
    for (unsigned i = 0; i <= index; i++)
        if (node_operand(known[i], 1) == node_operand(scope, 1)) {
            table->same_domain[i] |= lane_bit(index);
            table->same_domain[index] |= lane_bit(i);
        }
    return (int)index;
}

// Scopes that are declared in a loop hold within one iteration only.
static bool scopes_are_usable(Lowering *l, AliasTable *table) {
    if (!table->checked[l->side]) {
        table->checked[l->side] = table->scopes_usable[l->side] = true;
        VEC_EACH (value, l->instructions)
            if (is_intrinsic(*value, "experimental.noalias.scope.decl") &&
                l->nest->innermost[(*value)->block] != NO_CYCLE)
                table->scopes_usable[l->side] = false;
    }
    return table->scopes_usable[l->side];
}

static bool read_scopes(Lowering *l, AliasTable *table, LLVMValueRef list, uint64_t *scopes) {
    for (unsigned i = 0; node_operand(list, i); i++) {
        int index =
            scopes_are_usable(l, table) ? find_scope(table, l->side, node_operand(list, i)) : -1;
        if (index < 0)
            return false;
        *scopes |= lane_bit(index);
    }
    return true;
}

// The newer format, whose type nodes start with their parent, is not in LangRef.
static bool is_plain_tag(LLVMValueRef tag) {
    LLVMValueRef first = node_operand(node_operand(tag, 0), 0);
    return first && LLVMIsAMDString(first) && !node_number(tag, 3);
}

static unsigned add_class(WaveInterface *interface, AliasTable *table, AliasClass wanted) {
    unsigned index = ++table->count;
    table->classes[index] = wanted;
    for (unsigned other = 1; other < index; other++)
        if (are_disjoint(table, &table->classes[other], &wanted)) {
            interface->disjoint_classes[index] |= lane_bit(other);
            interface->disjoint_classes[other] |= lane_bit(index);
        }
    return index;
}

unsigned alias_class_of(Lowering *l, LLVMValueRef instruction) {
    AliasClass wanted = {metadata_named(instruction, "tbaa"), 0, 0};
    LLVMValueRef scopes = metadata_named(instruction, "alias.scope");
    LLVMValueRef apart_from = metadata_named(instruction, "noalias");
    if (!wanted.tag && !scopes && !apart_from)
        return 0;
    if (!l->pair->aliases)
        l->pair->aliases = ARENA_NEW(&l->pair->arena, AliasTable, 1);
    AliasTable *table = l->pair->aliases;
    if (wanted.tag && !is_plain_tag(wanted.tag)) {
        doubt(l, "a TBAA tag of a form that is not modelled");
        wanted.tag = NULL;
    }
    if (!read_scopes(l, table, scopes, &wanted.scopes) ||
        !read_scopes(l, table, apart_from, &wanted.apart_from)) {
        doubt(l, "alias scopes that are not modelled");
        wanted.scopes = wanted.apart_from = 0;
    }
    for (unsigned index = 0; index <= table->count; index++) {
        const AliasClass *known = &table->classes[index];
        if (known->tag == wanted.tag && known->scopes == wanted.scopes &&
            known->apart_from == wanted.apart_from)
            return index;
    }
    if (table->count + 1 < MAX_ALIAS_CLASSES)
        return add_class(l->pair->interface, table, wanted);
    doubt(l, "more kinds of alias metadata than are modelled");
    return 0;
}
