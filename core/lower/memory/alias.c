// TBAA tags and alias scopes as alias classes, which the two sides share.
#include "core/lower/memory/memory.h"
#include "core/support/rng.h"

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
    uint64_t of_calls; // the classes of calls that are no accesses; all, if some access has none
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

// LangRef, "tbaa Metadata". Tags under different underlying objects say nothing about each other.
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

// Whether taking the scope for the source's of that index puts it in a domain with the same others.
static bool keeps_domains(const AliasTable *table, unsigned index, LLVMValueRef scope) {
    for (unsigned i = 0; i < table->scope_counts[SOURCE]; i++) {
        LLVMValueRef other = table->scopes[TARGET][i];
        if (other && (node_operand(other, 1) == node_operand(scope, 1)) !=
                         (table->same_domain[index] >> i & 1))
            return false;
    }
    return true;
}

static int find_scope(AliasTable *table, Side side, LLVMValueRef scope) {
    LLVMValueRef *known = table->scopes[side];
    for (int i = 0; i < MAX_SCOPES; i++)
        if (known[i] == scope)
            return i;
    // A target's scope is the source's first free one of that name; the prover checks the use.
    for (unsigned i = 0; side == TARGET && i < table->scope_counts[SOURCE]; i++)
        if (!known[i] && scope_name(table->scopes[SOURCE][i]) == scope_name(scope) &&
            keeps_domains(table, i, scope)) {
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

// LangRef, "llvm.experimental.noalias.scope.decl": each declaration begins a new instance of its
// scope, as does each trip of a loop around one.
static bool scopes_are_usable(Lowering *l, AliasTable *table) {
    if (table->checked[l->side])
        return table->scopes_usable[l->side];
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    table->checked[l->side] = table->scopes_usable[l->side] = true;
    VEC_EACH (value, l->instructions)
        if (is_intrinsic(*value, "experimental.noalias.scope.decl") &&
            (l->nest->innermost[(*value)->block] != NO_CYCLE ||
             !g_hash_table_add(declared, LLVMGetOperand((*value)->handle, 0))))
            table->scopes_usable[l->side] = false;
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

// 0 if there is no room for another.
static unsigned find_class(Pair *pair, AliasClass wanted) {
    AliasTable *table = pair->aliases;
    for (unsigned index = 0; index <= table->count; index++) {
        const AliasClass *known = &table->classes[index];
        if (known->tag == wanted.tag && known->scopes == wanted.scopes &&
            known->apart_from == wanted.apart_from)
            return index;
    }
    return table->count + 1 < MAX_ALIAS_CLASSES ? add_class(pair->interface, table, wanted) : 0;
}

// The tag, and the current instruction's scopes. False if there are none of either.
static bool read_class(Lowering *l, LLVMValueRef tag, AliasClass *class) {
    *class = (AliasClass){tag, 0, 0};
    if (!l->current->has_metadata)
        return false;
    LLVMValueRef scopes = metadata_named(l->current->handle, "alias.scope");
    LLVMValueRef apart_from = metadata_named(l->current->handle, "noalias");
    if (!tag && !scopes && !apart_from)
        return false;
    if (!l->pair->aliases)
        l->pair->aliases = ARENA_NEW(&l->pair->arena, AliasTable, 1);
    if (!read_scopes(l, l->pair->aliases, scopes, &class->scopes) ||
        !read_scopes(l, l->pair->aliases, apart_from, &class->apart_from)) {
        doubt(l, "alias scopes that are not modelled");
        class->scopes = class->apart_from = 0;
    }
    return true;
}

static Promise class_promise(Lowering *l, const char *what, const AliasClass *class) {
    uint64_t detail =
        hash_combine(hash_combine(class->scopes, class->apart_from), node_digest(l, class->tag));
    return (Promise){what, detail, .traits = ROW_EXPLOITED};
}

unsigned alias_class_of(Lowering *l, LLVMValueRef tag, Reg address, Reg when) {
    AliasClass wanted;
    if (!read_class(l, tag, &wanted))
        return 0;
    unsigned index = !tag || is_plain_tag(tag) ? find_class(l->pair, wanted) : 0;
    if (!index && (wanted.tag || wanted.scopes || wanted.apart_from)) {
        Promise promise = class_promise(l, "alias metadata that is not modelled", &wanted);
        promise.when = when;
        promise_at(l, promise, address);
        l->pair->aliases->of_calls = UINT64_MAX;
    }
    return index;
}

void promise_alias_metadata(Lowering *l) {
    AliasClass class;
    if (!read_class(l, metadata_named(l->current->handle, "tbaa"), &class))
        return;
    promise_here(l, class_promise(l, "alias metadata on a call", &class));
    class.tag = NULL;
    unsigned index = find_class(l->pair, class);
    l->pair->aliases->of_calls |=
        index || !(class.scopes | class.apart_from) ? lane_bit(index) : UINT64_MAX;
}

// Whether every tag that `tag` is disjoint from, `stricter` is disjoint from too.
static bool tag_follows_from(LLVMValueRef tag, LLVMValueRef stricter) {
    if (!tag || !stricter || tag == stricter)
        return !tag || tag == stricter;
    if (node_operand(tag, 0) == node_operand(tag, 1))
        return is_ancestor(node_operand(tag, 1), node_operand(stricter, 1));
    uint64_t offset = node_number(stricter, 2);
    LLVMValueRef type = node_operand(stricter, 0);
    while (type && type != node_operand(tag, 0))
        type = descend(type, &offset);
    return type && offset == node_number(tag, 2) &&
           node_operand(tag, 1) == node_operand(stricter, 1);
}

// Where some accesses have no class, only the same scopes are sure to promise as much.
static bool follows_from(const AliasTable *table, const uint64_t *disjoint, unsigned a,
                         unsigned b) {
    const AliasClass *class = &table->classes[a], *stricter = &table->classes[b];
    return tag_follows_from(class->tag, stricter->tag) && !(disjoint[a] & ~disjoint[b]) &&
           (table->of_calls != UINT64_MAX || !(class->scopes | class->apart_from) ||
            (class->scopes == stricter->scopes && class->apart_from == stricter->apart_from));
}

void relate_alias_classes(Pair *pair) {
    const AliasTable *table = pair->aliases;
    WaveInterface *interface = pair->interface;
    for (unsigned a = 1; table && a <= table->count; a++) {
        if (table->classes[a].tag || interface->disjoint_classes[a] & table->of_calls ||
            table->of_calls == UINT64_MAX)
            interface->typed_classes |= lane_bit(a);
        for (unsigned b = 1; b <= table->count; b++)
            if (follows_from(table, interface->disjoint_classes, a, b))
                interface->stricter_classes[a] |= lane_bit(b);
    }
}
