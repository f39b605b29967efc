// What the calls of a pair say about each callee.
#include "core/lower/analysis/claims.h"

#include "core/llvm/module.h"
#include "core/llvm/unwinding.h"
#include "core/lower/ir/difference.h"
#include "core/lower/ir/library.h"
#include "core/support/rng.h"

#include <string.h>

// What a caller's attribute says of all its calls.
#define INHERITED (ATTR_WILLRETURN | ATTR_NOUNWIND | ATTR_NOSYNC)
#define PROMISES                                                                                   \
    (INHERITED | ATTR_NOFREE | ATTRS_NO_MEMORY | ATTRS_NO_HIDDEN_PART | ATTR_NORETURN |            \
     ATTR_NOCALLBACK | ATTR_SPECULATABLE | ATTR_NOALIAS | ATTR_MAKES_NO_POISON | ATTR_NORECURSE |  \
     ATTR_MUSTPROGRESS | ATTR_UNIFORM)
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
    [CLAIM_RETURNED_TO_READ] = ATTR_RETURNED_TO_READ | ATTR_BYVAL,
    [CLAIM_ADDRESS_NOT_RETURNED] = ATTR_ADDRESS_NOT_RETURNED | ATTR_BYVAL,
    [CLAIM_NULLNESS_NOT_RETURNED] = ATTR_NULLNESS_NOT_RETURNED | ATTR_BYVAL,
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

// A buffer resource names no object, so the memory of such an argument may be any.
static void widen_for_resources(Lowering *l, LLVMValueRef call, Claims *claims) {
    uint64_t *flags = &claims->of[CLAIM_FUNCTION];
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (!shape_of(l->layout, LLVMTypeOf(LLVMGetOperand(call, i)))->has_resource)
            continue;
        if (!(*flags & ATTR_NO_ARGUMENT_READ) && !is_claimed(claims, CLAIM_UNREAD, i))
            *flags &= ~ATTRS_NO_OTHER_READS;
        if (!(*flags & ATTR_NO_ARGUMENT_WRITE) && !is_claimed(claims, CLAIM_UNWRITTEN, i))
            *flags &= ~ATTRS_NO_OTHER_WRITES;
    }
}

// `holder` is the call or its callee.
static Claims claims_of(Lowering *l, LLVMValueRef holder, LLVMValueRef call) {
    unsigned arguments = LLVMGetNumArgOperands(call);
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
    // The caller makes the copy, whatever the callee reads.
    if (claims.of[CLAIM_BYVAL])
        claims.of[CLAIM_FUNCTION] &= ~ATTR_NO_ARGUMENT_READ;
    widen_for_resources(l, call, &claims);
    return claims;
}

static bool has_unmodelled_claims(const Claims *claims) {
    AttributeFlags flags = claims->of[CLAIM_FUNCTION];
    bool has_any = flags & ATTR_NOALIAS || has_only_some(flags, ATTRS_NO_OTHER_READS) ||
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

// Equal for types that differ only in the names of their structs.
static uint64_t type_digest(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t frame = kind == LLVMStructTypeKind     ? (uint64_t)LLVMIsPackedStruct(type)
                     : kind == LLVMArrayTypeKind    ? LLVMGetArrayLength2(type)
                     : kind == LLVMFunctionTypeKind ? (uint64_t)LLVMIsFunctionVarArg(type)
                                                    : (uintptr_t)type;
    unsigned count = LLVMGetNumContainedTypes(type);
    g_autofree LLVMTypeRef *parts = g_new(LLVMTypeRef, count + 1);
    LLVMGetSubtypes(type, parts);
    uint64_t digest = hash_combine(kind, frame);
    for (unsigned i = 0; i < count; i++)
        digest = hash_combine(digest, type_digest(parts[i]));
    return digest;
}

static uint64_t stated_alignment(AttributeList list) {
    VEC_EACH (attribute, list)
        if (attribute_row(*attribute)->reader == READ_ALIGNMENT)
            return LLVMGetEnumAttributeValue(*attribute);
    return 0;
}

// The claims that no mask has room for are part of it too.
uint64_t manner_of_call(Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    const TableRow *marker = marker_row(call);
    // A body's convention may change along with its callers'.
    bool names_convention = !callee || LLVMIsDeclaration(callee);
    uint64_t manner = hash_combine(must_stay_convergent(l, call),
                                   names_convention ? LLVMGetInstructionCallConv(call) : 0);
    manner = hash_combine(manner, marker && marker->class == ROW_ABI ? (uintptr_t)marker : 0);
    if (!callee || LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call))) {
        manner = hash_combine(manner, type_digest(LLVMGetCalledFunctionType(call)));
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            manner = hash_combine(manner, type_digest(LLVMTypeOf(LLVMGetOperand(call, i))));
    }
    for (int index = -1; index <= (int)LLVMGetNumArgOperands(call); index++) {
        AttributeList list = attribute_list(&l->pair->arena, call, index);
        VEC_EACH (attribute, list) {
            const TableRow *row = attribute_row(*attribute);
            if (row->class != ROW_ABI && (index <= CLAIMED_ARGUMENTS || row->class == ROW_HINT))
                continue;
            manner += hash_combine(attribute_digest(l->layout, *attribute), index);
            if (row->flags & (ATTR_BYVAL | ATTR_BYREF))
                manner += hash_combine(stated_alignment(list), index);
        }
    }
    return manner;
}

static bool writes_an_argument(Lowering *l, LLVMValueRef call, const Claims *claims) {
    if (!(claims->of[CLAIM_FUNCTION] & ATTR_NO_OTHER_WRITE))
        return true;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (value_of(l, argument)->shape->has_pointer &&
            !is_constant_global(underlying_objects(l, argument).only) &&
            !is_claimed(claims, CLAIM_UNWRITTEN, i))
            return true;
    }
    return false;
}

static void add_implied_claims(Lowering *l, LLVMValueRef call, Claims *claims) {
    uint64_t *function = &claims->of[CLAIM_FUNCTION];
    if (!writes_an_argument(l, call, claims))
        *function |= ATTR_NO_ARGUMENT_WRITE;
    if (has_all(*function, ATTRS_NO_WRITES))
        *function |= ATTR_NOFREE;
    if (*function & ATTR_WILLRETURN)
        *function |= ATTR_MUSTPROGRESS;
    if (*function & (ATTR_NOFREE | ATTR_NO_ARGUMENT_WRITE))
        claims->of[CLAIM_UNFREED] = UINT64_MAX;
    if (*function & ATTR_NOUNWIND)
        claims->of[CLAIM_DEAD_ON_UNWIND] = UINT64_MAX;
    if (*function & ATTR_NO_ARGUMENT_READ)
        claims->of[CLAIM_UNREAD] = UINT64_MAX;
    if (*function & ATTR_NO_ARGUMENT_WRITE)
        claims->of[CLAIM_UNWRITTEN] = UINT64_MAX;
}

static AttributeFlags inherited_by(LLVMValueRef call, AttributeFlags callers) {
    return callers & INHERITED & ~(is_caught_call(call) ? ATTR_NOUNWIND : 0);
}

// Also what follows from the caller's attributes and from the call's others.
static Claims claims_of_call(Lowering *l, LLVMValueRef call) {
    Claims claims = claims_of(l, call, call);
    claims.of[CLAIM_FUNCTION] |= inherited_by(call, l->attributes);
    add_implied_claims(l, call, &claims);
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
        (flags & ATTR_NO_HIDDEN_READ ? !(flags & ATTR_NO_HIDDEN_WRITE) || flags & ATTR_WILLRETURN ||
                                           has_all(flags, ATTRS_NO_READS)
                                     : has_all(flags, ATTR_NO_HIDDEN_WRITE | ATTR_WILLRETURN));
    // LLVM takes one that must progress, and has no way to, to return.
    is_movable |= has_all(flags, ATTRS_NO_WRITES | ATTR_MUSTPROGRESS) && !(flags & ATTR_WILLRETURN);
    return is_movable || is_redeclared || is_restricted || has_unmodelled_claims(claims) ||
           has_hidden_meaning(l, call);
}

static void add_claims(CalleeFacts *facts, Side side, const Claims *claims, uint64_t manner) {
    uint64_t hash = 0;
    for (ClaimKind kind = 0; kind < CLAIM_COUNT; kind++) {
        facts->by_all[side].of[kind] &= claims->of[kind];
        facts->by_any[side].of[kind] |= claims->of[kind];
        hash = hash_combine(hash, claims->of[kind]);
    }
    facts->sequence[side] = hash_combine(facts->sequence[side], hash);
    if (!facts->calls[SOURCE] && !facts->calls[TARGET])
        facts->manner = manner;
    facts->manners_vary |= manner != facts->manner;
    facts->calls[side]++;
}

static void note_call(Lowering *l, IrValue *value) {
    LLVMValueRef call = value->handle;
    CalleeFacts *facts = value->callee = find_facts(l, call);
    Claims claims = claims_of_call(l, call);
    if (l->side == SOURCE || !facts->calls[SOURCE])
        facts->is_convergent |= (attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags &
                                 ATTR_CONVERGENT) != 0;
    if (claims.of[CLAIM_FUNCTION] & ATTR_SPECULATABLE && !facts->may_recur)
        facts->may_recur = may_call_back(l, call);
    facts->in_cycle[l->side] |= l->nest->innermost[value->block] != NO_CYCLE;
    add_claims(facts, l->side, &claims, manner_of_call(l, call));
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

static bool holds_of_callee(void *summary, LLVMAttributeRef attribute, LLVMAttributeIndex index) {
    const TableRow *row = attribute_row(attribute);
    // Each call answers for these.
    if (row->traits & (ROW_OF_VALUE | ROW_CLAIM | ROW_DEFAULTED) &&
        index + 1 <= CLAIMED_ARGUMENTS + 1)
        return true;
    Arena arena = {0};
    bool holds = summary && attribute_list_has(attribute_list(&arena, summary, index), attribute);
    arena_clear(&arena);
    return holds;
}

static void compare_declarations(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    LLVMValueRef after = direct_callee(call), before = other_declaration(l, call);
    if (!before || before == after || LLVMGetIntrinsicID(after))
        return;
    g_autofree char *found =
        !same_type(LLVMGlobalGetValueType(before), LLVMGlobalGetValueType(after))
            ? g_strdup("the type changed")
            : attribute_difference(before, after, false, holds_of_callee,
                                   pointer_map_get(&l->layout->summaries, before));
    if (!found && LLVMIsDeclaration(before))
        found = metadata_difference(before, after);
    if (found)
        caveat(l, CAVEAT_MODULE, NO_PROOF,
               format_text(l->pair, "in the declaration of %s, %s", facts->callee.name, found));
}

// Whether a body that is in sight may give two answers to one question.
static bool may_choose(LLVMValueRef callee) {
    for (LLVMBasicBlockRef block = callee ? LLVMGetFirstBasicBlock(callee) : NULL; block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
             it = LLVMGetNextInstruction(it)) {
            LLVMValueRef inner = LLVMIsACallInst(it) ? direct_callee(it) : NULL;
            if (LLVMIsAFreezeInst(it) || LLVMIsAAllocaInst(it) ||
                LLVMCanValueUseFastMathFlags(it) || (inner && !LLVMIsDeclaration(inner)))
                return true;
            for (int i = 0; i < LLVMGetNumOperands(it); i++)
                if (LLVMIsUndef(LLVMGetOperand(it, i)) && !LLVMIsPoison(LLVMGetOperand(it, i)))
                    return true;
        }
    return false;
}

// Only a launch tells whether all work-items of a kernel reach it. A function's callers may not.
static void check_new_barrier(Lowering *l, const CalleeFacts *facts) {
    if (calls_intrinsic(l->current, "llvm.amdgcn.s.barrier") && is_kernel(l->function) &&
        facts->calls[TARGET] > facts->calls[SOURCE])
        pair_caveat(l->pair, CAVEAT_MODULE, NO_LONE_WAVE_WITNESS,
                    "the barrier that is new may do no harm");
}

static void compare_calls(Lowering *l, LLVMValueRef call, CalleeFacts *facts) {
    compare_declarations(l, call, facts);
    check_new_barrier(l, facts);
    bool may_repeat = facts->calls[TARGET] > MAX(facts->calls[SOURCE], 1) ||
                      facts->in_cycle[TARGET] > facts->in_cycle[SOURCE];
    if (may_repeat && !l->current->is_event && may_choose(direct_callee(call)))
        caveat(l, CAVEAT_MODULE, NO_PROOF,
               format_text(l->pair, "two calls of %s need not agree", facts->callee.name));
    // Of calls that claim different things, a run tells only events apart, and only by place.
    if (facts->calls[SOURCE] && claims_more(&facts->by_any[SOURCE], &facts->by_all[SOURCE]) &&
        (facts->sequence[SOURCE] != facts->sequence[TARGET] ||
         has_all(facts->by_any[SOURCE].of[CLAIM_FUNCTION], ATTRS_NO_WRITES)))
        facts->callee.has_hidden_meaning = true;
}

static bool takes_undef(const IrValue *call) {
    for (unsigned i = 0; i < call->operand_count; i++)
        if (call->operands[i]->undef)
            return true;
    return false;
}

// A callee with a hidden meaning may be undefined, never return, or pass on undef, where a run says
// that it returns one value.
// That only matters if the pass has looked inside it.
static void check_replacement(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    LLVMValueRef callee = direct_callee(call), other = other_declaration(l, call);
    bool has_body = callee && !LLVMIsDeclaration(callee);
    if (calls_intrinsic(l->current, "llvm.amdgcn.s.barrier") &&
        facts->calls[TARGET] < facts->calls[SOURCE])
        pair_caveat(l->pair, CAVEAT_MODULE, NO_WITNESS,
                    "the barrier that is gone may order nothing");
    if (!facts->callee.has_hidden_meaning || !has_hidden_meaning(l, call) ||
        (facts->by_all[SOURCE].of[CLAIM_FUNCTION] & ATTR_SPECULATABLE && !takes_undef(l->current)))
        return;
    if (facts->calls[TARGET] < facts->calls[SOURCE] ||
        (has_body &&
         (facts->calls[TARGET] != facts->calls[SOURCE] ||
          (other && (!same_type(LLVMGlobalGetValueType(callee), LLVMGlobalGetValueType(other)) ||
                     !same_attributes(callee, other))))))
        pair_caveat(
            l->pair, CAVEAT_MODULE, NO_WITNESS,
            format_text(l->pair, "the change may rest on what %s does", facts->callee.name));
}

void scan_claims(Pair *pair) {
    EACH_SIDE (l, pair) {
        VEC_EACH (value, l->instructions)
            if (has_property(l->current = *value, RULE_OPAQUE))
                note_call(l, *value);
    }
    for (Side side = SOURCE; side <= TARGET && pair->sides[TARGET]; side++) {
        Lowering *l = pair->sides[!side];
        VEC_EACH (it, l->instructions) {
            IrValue *value = *it;
            if (!has_property(l->current = value, RULE_OPAQUE))
                continue;
            Claims claims = claims_in_force(l, value->handle, value->callee);
            value->is_event = !has_all(claims.of[CLAIM_FUNCTION], ATTRS_NO_WRITES);
            if (l->side == TARGET)
                compare_calls(l, value->handle, value->callee);
            else if (value->rule == pair->opaque_call || !pair->options.for_launch)
                check_replacement(l, value->handle, value->callee);
        }
    }
}

Claims claims_in_force(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    bool is_unchanged = facts->sequence[SOURCE] == facts->sequence[TARGET];
    if (is_unchanged || !facts->calls[SOURCE] || !facts->calls[TARGET])
        return claims_of_call(l, call);
    return facts->by_all[SOURCE];
}

// A call that the target keeps is one of the source's, so what all of those claim holds of it. So
// does what the source's module declares of that function, however it is reached.
Claims claims_to_promise(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    Claims own = claims_of_call(l, call), known = {0}, of_declared = {0};
    LLVMValueRef declared = l->side == TARGET ? other_declaration(l, call) : NULL;
    if (!declared && direct_callee(call) && LLVMGetIntrinsicID(direct_callee(call)))
        declared = direct_callee(call);
    unsigned count = LLVMGetNumArgOperands(call);
    if (declared && (facts->by_address || !facts->calls[SOURCE])) {
        of_declared = claims_of(l, declared, call);
        of_declared.of[CLAIM_FUNCTION] |= inherited_by(call, l->pair->sides[SOURCE]->attributes);
        add_implied_claims(l, call, &of_declared);
    }
    known = facts->calls[SOURCE] ? facts->by_all[SOURCE] : known;
    for (ClaimKind kind = 0; kind < CLAIM_COUNT; kind++)
        own.of[kind] &= ~(known.of[kind] | of_declared.of[kind]) &
                        (kind == CLAIM_FUNCTION ? UINT64_MAX : bits_ones(MIN(count, 64)));
    return own;
}

static bool passes_restricted_argument(Lowering *l, LLVMValueRef call) {
    uint64_t underlying = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        underlying |= underlying_objects(l, LLVMGetOperand(call, i)).kinds;
    return promised_of_underlying(l, underlying) & (ATTR_NO_READ | ATTR_NO_WRITE);
}

bool claims_are_unfounded(Lowering *l, LLVMValueRef call, const CalleeFacts *facts) {
    if (l->side == SOURCE || !facts->calls[SOURCE] || facts->callee.has_hidden_meaning)
        return false;
    Claims own = claims_of(l, call, call);
    const Claims *source = &facts->by_any[SOURCE];
    if (own.of[CLAIM_FUNCTION] & ~source->of[CLAIM_FUNCTION] & BREAKABLE)
        return true;
    uint64_t untouched = (own.of[CLAIM_UNREAD] & ~source->of[CLAIM_UNREAD]) |
                         (own.of[CLAIM_UNWRITTEN] & ~source->of[CLAIM_UNWRITTEN]);
    EACH_LANE (i, untouched) {
        uint64_t underlying = underlying_objects(l, LLVMGetOperand(call, i)).kinds;
        if (underlying && !(underlying & ~UNDERLYING_ARGUMENTS) &&
            !passes_restricted_argument(l, call))
            return true;
    }
    return false;
}
