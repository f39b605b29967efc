// What the calls of a pair say about each callee.
#include "core/lower/analysis/claims.h"

#include "core/llvm/module.h"
#include "core/lower/ir/library.h"
#include "core/support/rng.h"

#include <string.h>

// What a caller's attribute says of all its calls.
#define INHERITED (ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_NOFREE | ATTR_NOSYNC)
#define PROMISES                                                                                   \
    (INHERITED | ATTRS_NO_MEMORY | ATTR_NORETURN | ATTR_NOCALLBACK | ATTR_SPECULATABLE |           \
     ATTR_NOALIAS | ATTR_MAKES_NO_POISON | ATTR_NORECURSE | ATTR_MUSTPROGRESS | ATTR_ALLOCATOR)
// Those that an opaque callee can be seen to break.
#define BREAKABLE (ATTR_WILLRETURN | ATTR_NOUNWIND | ATTRS_NO_MEMORY | ATTR_NORETURN)

// A callee that gets a copy may read the original, but can do nothing else with it.
static const AttributeFlags claimed_by[CLAIM_COUNT] = {
    [CLAIM_UNREAD] = ATTR_NO_READ,
    [CLAIM_UNWRITTEN] = ATTR_NO_WRITE | ATTR_BYVAL,
    [CLAIM_NOT_KEPT] = ATTR_NOT_KEPT | ATTR_BYVAL,
    [CLAIM_RETURNED] = ATTR_RETURNED,
    [CLAIM_UNFREED] = ATTR_NOFREE | ATTR_NO_WRITE | ATTR_BYVAL,
    [CLAIM_NOT_RETURNED] = ATTR_NOT_RETURNED | ATTR_BYVAL,
    [CLAIM_NOT_WHOLLY_RETURNED] = ATTR_NOT_WHOLLY_RETURNED | ATTR_BYVAL,
    [CLAIM_ADDRESS_UNSEEN] = ATTR_ADDRESS_UNSEEN | ATTR_BYVAL,
    [CLAIM_NULLNESS_UNSEEN] = ATTR_NULLNESS_UNSEEN | ATTR_BYVAL,
    [CLAIM_KEPT_TO_READ] = ATTR_KEPT_TO_READ | ATTR_BYVAL,
    [CLAIM_WRITABLE] = ATTR_WRITABLE,
    [CLAIM_DEAD_ON_UNWIND] = ATTR_DEAD_ON_UNWIND,
    [CLAIM_NOALIAS] = ATTR_NOALIAS,
    [CLAIM_INITIALIZES] = ATTR_INITIALIZES,
    [CLAIM_DEAD_ON_RETURN] = ATTR_DEAD_ON_RETURN,
    [CLAIM_BYVAL] = ATTR_BYVAL,
};

// `holder` is the call or its callee.
static Claims claims_of(Lowering *l, LLVMValueRef holder, unsigned arguments) {
    Claims claims = {
        {attributes_of(l->layout, holder, LLVMAttributeFunctionIndex).flags & PROMISES}};
    claims.of[CLAIM_FUNCTION] |=
        attributes_of(l->layout, holder, LLVMAttributeReturnIndex).flags & ATTR_NOALIAS;
    for (unsigned i = 0; i < MIN(arguments, CLAIMED_ARGUMENTS); i++) {
        AttributeFlags flags = attributes_of(l->layout, holder, i + 1).flags;
        flags &= flags & ATTR_BYVAL ? ~ATTR_NO_READ : ~(AttributeFlags)0;
        for (ClaimKind kind = 0; flags && kind < CLAIM_COUNT; kind++)
            claims.of[kind] |= flags & claimed_by[kind] ? lane_bit(i) : 0;
    }
    return claims;
}

static bool has_unmodelled_claims(const Claims *claims) {
    AttributeFlags flags = claims->of[CLAIM_FUNCTION];
    bool has_any = flags & (ATTR_NOALIAS | ATTR_UNKNOWN) ||
                   has_only_some(flags, ATTRS_NO_OTHER_READS) ||
                   has_only_some(flags, ATTRS_NO_OTHER_WRITES);
    for (ClaimKind kind = CLAIM_FIRST_UNMODELLED; kind < CLAIM_COUNT; kind++)
        has_any |= claims->of[kind] != 0;
    return has_any;
}

// A call of a function by name need only be convergent if that function is, and a body's is
// checked with that body.
static bool must_stay_convergent(Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    return (!callee || LLVMIsDeclaration(callee)) &&
           attributes_of(l->layout, callee ? callee : call, LLVMAttributeFunctionIndex).flags &
               ATTR_CONVERGENT;
}

// How it is made, which bytes are initialized, and the claims that no mask has room for.
static uint64_t terms_of_call(Lowering *l, LLVMValueRef call) {
    uint64_t terms = must_stay_convergent(l, call);
    for (unsigned index = 0; index <= LLVMGetNumArgOperands(call); index++) {
        Attributes attributes = attributes_of(l->layout, call, index);
        terms = hash_combine(terms, abi_of(&attributes) + (uintptr_t)attributes.initializes +
                                        (index > CLAIMED_ARGUMENTS ? attributes.flags : 0));
    }
    return terms;
}

static bool writes_an_argument(Lowering *l, LLVMValueRef call, const Claims *claims) {
    if (!(claims->of[CLAIM_FUNCTION] & ATTR_NO_OTHER_WRITE))
        return true;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (value_of(l, argument)->shape->has_pointer &&
            !is_constant_global(roots_of(l, argument).only) &&
            !is_claimed(claims, CLAIM_UNWRITTEN, i))
            return true;
    }
    return false;
}

// Also what follows from the caller's attributes and from the call's others.
static Claims claims_of_call(Lowering *l, LLVMValueRef call) {
    Claims claims = claims_of(l, call, LLVMGetNumArgOperands(call));
    uint64_t *function = &claims.of[CLAIM_FUNCTION];
    *function |= l->attributes & INHERITED;
    if (metadata_named(call, "tbaa") || metadata_named(call, "alias.scope") ||
        metadata_named(call, "noalias"))
        *function |= ATTR_UNKNOWN;
    if (!writes_an_argument(l, call, &claims))
        *function |= ATTR_NO_ARGUMENT_WRITE;
    if (has_all(*function, ATTRS_NO_WRITES))
        *function |= ATTR_NOFREE;
    if (*function & ATTR_WILLRETURN)
        *function |= ATTR_MUSTPROGRESS;
    if (*function & (ATTR_NOFREE | ATTR_NO_ARGUMENT_WRITE))
        claims.of[CLAIM_UNFREED] = UINT64_MAX;
    if (*function & ATTR_NOUNWIND)
        claims.of[CLAIM_DEAD_ON_UNWIND] = UINT64_MAX;
    if (*function & ATTR_NO_ARGUMENT_READ)
        claims.of[CLAIM_UNREAD] = UINT64_MAX;
    if (*function & ATTR_NO_ARGUMENT_WRITE)
        claims.of[CLAIM_UNWRITTEN] = UINT64_MAX;
    return claims;
}

static bool claims_more(const Claims *a, const Claims *b) {
    for (ClaimKind kind = 0; kind < CLAIM_COUNT; kind++)
        if (a->of[kind] & ~b->of[kind])
            return true;
    return false;
}

static bool is_called_by_address(Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee) || (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee)))
        return false;
    return !LLVMIsAFunction(callee) ||
           pointer_map_get(&l->pair->addresses, LLVMGetCalledFunctionType(call));
}

static void append_types(Lowering *l, GString *key, LLVMTypeRef type) {
    const Shape *shape = shape_of(l->layout, type);
    for (uint32_t i = 0; i < shape->count; i++)
        g_string_append_printf(key, " %u.%u.%u", shape->types[i].kind, shape->types[i].width,
                               shape->types[i].format);
    g_string_append_c(key, ';');
}

// Calls with one key have the same scalars.
static char *callee_key(Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    GString *key = g_string_new(NULL);
    if (LLVMIsAInlineAsm(callee)) {
        g_autofree char *text = value_text(callee);
        g_string_append(key, text);
    } else if (!is_called_by_address(l, call)) {
        g_string_append_c(key, '@');
        g_string_append(key, callee == l->function ? "" : value_name(callee));
        if (!*value_name(callee))
            unsupported(l, "a call of a function without a name");
        if (direct_callee(call) && !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) &&
            !LLVMGetIntrinsicID(callee))
            return g_string_free(key, false);
    }
    append_types(l, key, LLVMTypeOf(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        append_types(l, key, LLVMTypeOf(argument));
        if (LLVMGetValueKind(argument) == LLVMMetadataAsValueValueKind)
            g_string_append_printf(key, "%p", (void *)argument);
    }
    return g_string_free(key, false);
}

static bool has_hidden_meaning(Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    if (!callee || !LLVMIsDeclaration(callee) || is_called_by_address(l, call))
        return true;
    const char *name = value_name(callee);
    if (LLVMGetIntrinsicID(callee))
        return strcmp(name, "llvm.amdgcn.s.barrier") != 0 && strcmp(name, "llvm.trap") != 0 &&
               strcmp(name, "llvm.sideeffect") != 0;
    if (attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags & ATTR_ALLOCATOR)
        return true;
    return g_str_has_prefix(name, "llvm.") || is_library_function(name, l->layout->is_amdgcn);
}

static CalleeFacts *find_facts(Lowering *l, LLVMValueRef call) {
    Pair *pair = l->pair;
    g_autofree char *key = callee_key(l, call);
    CalleeFacts *facts = g_hash_table_lookup(pair->claims, key);
    if (facts)
        return facts;
    facts = ARENA_NEW(&pair->arena, CalleeFacts, 1);
    LLVMValueRef callee = LLVMGetCalledValue(call);
    facts->by_address = is_called_by_address(l, call);
    facts->callee.key = g_string_chunk_insert(pair->interface->strings, key);
    facts->callee.name = facts->by_address         ? "a function pointer"
                         : LLVMIsAFunction(callee) ? format_text(pair, "@%s", value_name(callee))
                                                   : "inline assembly";
    memset(facts->by_all, 0xff, sizeof facts->by_all);
    g_hash_table_insert(pair->claims, (char *)facts->callee.key, facts);
    return facts;
}

// Whether LLVM may treat the call in a way that its model as an event or a function does not allow.
static bool defies_model(Lowering *l, LLVMValueRef call, const Claims *claims) {
    AttributeFlags flags = claims->of[CLAIM_FUNCTION];
    LLVMValueRef declared = other_declaration(l, call);
    bool is_redeclared = declared && (!LLVMIsDeclaration(declared) ||
                                      !same_attributes(declared, LLVMGetCalledValue(call)));
    // The caller's own attributes may rule out some of what the callee could do.
    bool is_restricted = l->attributes & (ATTRS_NO_MEMORY & ~ATTR_NO_ARGUMENT_READ) & ~flags;
    // One that does not see what its earlier calls did may be merged, reordered or dropped.
    bool is_movable =
        !has_all(flags, ATTRS_NO_WRITES) &&
        (flags & ATTR_NO_HIDDEN_WRITE ? flags & ATTR_WILLRETURN : flags & ATTR_NO_HIDDEN_READ);
    return is_movable || is_redeclared || is_restricted || has_unmodelled_claims(claims) ||
           has_hidden_meaning(l, call);
}

static void add_claims(CalleeFacts *facts, Side side, const Claims *claims, uint64_t terms) {
    uint64_t hash = terms;
    for (ClaimKind kind = 0; kind < CLAIM_COUNT; kind++) {
        facts->by_all[side].of[kind] &= claims->of[kind];
        facts->by_any[side].of[kind] |= claims->of[kind];
        hash = hash_combine(hash, claims->of[kind]);
    }
    facts->sequence[side] = hash_combine(facts->sequence[side], hash);
    if (!facts->calls[SOURCE] && !facts->calls[TARGET])
        facts->terms = terms;
    facts->terms_vary |= terms != facts->terms;
    facts->calls[side]++;
}

static void note_call(Lowering *l, Value *value) {
    LLVMValueRef call = value->handle;
    CalleeFacts *facts = value->callee = find_facts(l, call);
    Claims claims = claims_of_call(l, call);
    if (l->side == SOURCE || !facts->calls[SOURCE])
        facts->is_convergent |= (attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags &
                                 ATTR_CONVERGENT) != 0;
    add_claims(facts, l->side, &claims, terms_of_call(l, call));
    for (unsigned i = 0; i < value->operand_count && l->pair->sides[TARGET]; i++) {
        if (!value->operands[i]->undef ||
            attributes_of(l->layout, call, i + 1).flags & ATTR_NOUNDEF)
            continue;
        if (i < CLAIMED_ARGUMENTS)
            facts->undef_arguments |= lane_bit(i);
        else if (l->side == TARGET)
            doubt(l, "a callee's need of a defined value");
    }
    if (!facts->callee.has_hidden_meaning)
        facts->callee.has_hidden_meaning = defies_model(l, call, &claims);
}

static void compare_claims(Pair *pair, LLVMValueRef call, CalleeFacts *facts) {
    Lowering *target = pair->sides[TARGET];
    if (facts->sequence[SOURCE] == facts->sequence[TARGET])
        return;
    if (facts->terms_vary)
        pair_caveat(
            pair, CAVEAT_MODULE, NO_PROOF,
            format_text(pair, "the calls of %s are made in other ways", facts->callee.name));
    // Calls that claim different things cannot be told apart once they have changed.
    if (facts->calls[SOURCE] && claims_more(&facts->by_any[SOURCE], &facts->by_all[SOURCE]))
        facts->callee.has_hidden_meaning = true;
    Claims known = facts->by_all[SOURCE], own = claims_of_call(target, call);
    LLVMValueRef declared = other_declaration(target, call);
    if (!facts->calls[SOURCE]) {
        declared = declared ? declared : direct_callee(call);
        known = declared ? claims_of(target, declared, LLVMGetNumArgOperands(call)) : (Claims){0};
        own = claims_of(target, call, LLVMGetNumArgOperands(call));
    }
    // What the source's module declares holds of that function, however it is reached.
    if (declared && facts->by_address) {
        Claims of_declared = claims_of(target, declared, LLVMGetNumArgOperands(call));
        Claims of_call = claims_of(target, call, LLVMGetNumArgOperands(call));
        if (!claims_more(&of_call, &of_declared) &&
            !(target->attributes & INHERITED & ~known.of[CLAIM_FUNCTION]))
            return;
    }
    if (claims_more(&own, &known))
        pair_caveat(pair, CAVEAT_MODULE, NO_PROOF,
                    format_text(pair, "the target claims more of %s than the source does",
                                facts->callee.name));
}

// A callee with a hidden meaning may be undefined, or never return, where a run says it returns.
// That only matters if the pass has looked inside it.
static void check_replacement(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    LLVMValueRef callee = direct_callee(call), other = other_declaration(l, call);
    bool has_body = callee && !LLVMIsDeclaration(callee);
    if (!facts->callee.has_hidden_meaning || !has_hidden_meaning(l, call) ||
        facts->by_all[SOURCE].of[CLAIM_FUNCTION] & ATTR_SPECULATABLE)
        return;
    if (facts->calls[TARGET] < facts->calls[SOURCE] ||
        (has_body && (facts->calls[TARGET] != facts->calls[SOURCE] ||
                      (other && !same_attributes(callee, other)))))
        pair_caveat(
            l->pair, CAVEAT_MODULE, NO_WITNESS,
            format_text(l->pair, "the change may rest on what %s does", facts->callee.name));
}

void survey_claims(Pair *pair) {
    EACH_SIDE (l, pair) {
        VEC_EACH (value, l->instructions)
            if (has_property(*value, RULE_OPAQUE)) {
                l->current = *value;
                note_call(l, *value);
            }
    }
    if (!pair->sides[TARGET])
        return;
    VEC_EACH (value, pair->sides[TARGET]->instructions)
        if (has_property(*value, RULE_OPAQUE))
            compare_claims(pair, (*value)->handle, (*value)->callee);
    VEC_EACH (value, pair->sides[SOURCE]->instructions)
        if (has_property(*value, RULE_OPAQUE))
            check_replacement(pair->sides[SOURCE], (*value)->handle, (*value)->callee);
}

Claims claims_in_force(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    bool is_unchanged = facts->sequence[SOURCE] == facts->sequence[TARGET];
    if (is_unchanged || !facts->calls[SOURCE] || !facts->calls[TARGET])
        return claims_of_call(l, call);
    return facts->by_all[SOURCE];
}

static bool passes_restricted_argument(Lowering *l, LLVMValueRef call) {
    uint64_t roots = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        roots |= roots_of(l, LLVMGetOperand(call, i)).kinds;
    return promised_of_roots(l, roots) & (ATTR_NO_READ | ATTR_NO_WRITE);
}

bool claims_are_unfounded(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    if (l->side == SOURCE || !facts->calls[SOURCE] || facts->callee.has_hidden_meaning)
        return false;
    unsigned count = LLVMGetNumArgOperands(call);
    Claims own = claims_of(l, call, count);
    const Claims *source = &facts->by_any[SOURCE];
    if (own.of[CLAIM_FUNCTION] & ~source->of[CLAIM_FUNCTION] & BREAKABLE)
        return true;
    uint64_t untouched = (own.of[CLAIM_UNREAD] & ~source->of[CLAIM_UNREAD]) |
                         (own.of[CLAIM_UNWRITTEN] & ~source->of[CLAIM_UNWRITTEN]);
    EACH_LANE (i, untouched) {
        uint64_t roots = roots_of(l, LLVMGetOperand(call, i)).kinds;
        if (roots && !(roots & ~ROOT_ARGUMENTS) && !passes_restricted_argument(l, call))
            return true;
    }
    return false;
}
