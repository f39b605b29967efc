// Decides whether LLVM fixes which lanes meet at a pair's convergent operations.
//
// The executor lets lanes meet as early as they can. Without tokens LLVM does not promise that in
// an irreducible cycle, between loops that share a header, or when a block enters or leaves a
// cycle.
#include "core/lower/analysis/analysis.h"
#include "core/support/rng.h"

typedef struct {
    IndexVec blocks;    // of each convergent operation
    uint64_t depths;    // a hash of how deep they lie, in any order
    uint64_t latches;   // likewise, of how many back edges the cycles around them have
    uint64_t edges;     // a hash of the CFG
    bool shares_header; // one of those cycles has several back edges
    bool uncontrolled;  // one has no token
    const char *open;
} Meetings;

static bool is_convergent(Lowering *l, const IrValue *value) {
    if (!is_opaque_call(value))
        return value->rule->properties & RULE_CONVERGENT;
    return attributes_of(l->layout, value->handle, LLVMAttributeFunctionIndex).flags &
           ATTR_CONVERGENT;
}

static unsigned depth_of(const Lowering *l, uint32_t block) {
    uint32_t cycle = l->nest->innermost[block];
    return cycle == NO_CYCLE ? 0 : l->nest->cycles.at[cycle].depth;
}

static unsigned *count_latches(Lowering *l, uint64_t *edges) {
    unsigned *latches = ARENA_NEW(&l->pair->arena, unsigned, l->nest->cycles.count);
    VEC_EACH (index, l->nest->order) {
        const Block *block = &l->blocks.at[*index];
        for (unsigned i = 0; i < block->successor_count; i++) {
            uint32_t to = block_index(l, block->successors[i]);
            uint32_t cycle = cycle_repeated_by(l, block, i);
            *edges += hash_combine(*index, to);
            if (cycle != NO_CYCLE)
                latches[cycle]++;
        }
    }
    return latches;
}

LLVMValueRef convergence_token(Lowering *l, LLVMValueRef call) {
    LLVMValueRef token = NULL;
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        size_t length;
        const char *tag = LLVMGetOperandBundleTag(bundle, &length);
        if (row_is(table_row(OF_BUNDLE, tag, length), "convergencectrl"))
            token = LLVMGetOperandBundleArgAtIndex(bundle, 0);
        else if (!is_intrinsic(value_of(l, call), "assume"))
            unsupported(l, "the operand bundle \"%.*s\"", (int)length, tag);
        LLVMDisposeOperandBundle(bundle);
    }
    return token;
}

// Tokens agree with the executor if each is used in the cycle that it was made in, and a loop's
// heart is in its header.
static const char *check_token(Lowering *l, const IrValue *user, LLVMValueRef token) {
    const CycleNest *nest = l->nest;
    for (const IrValue *made = value_of(l, token);; made = value_of(l, token)) {
        uint32_t cycle = nest->innermost[made->block];
        if (is_intrinsic(made, "experimental.convergence.anchor"))
            return "the lanes of a convergence anchor are up to the implementation";
        if (cycle != NO_CYCLE && !cycle_contains(nest, cycle, user->block))
            return "a convergence token is used outside the cycle that made it";
        token = LLVMIsACallInst(made->handle) ? convergence_token(l, made->handle) : NULL;
        if (!token)
            return NULL;
        user = made;
    }
}

static Meetings find_meetings(Lowering *l) {
    Meetings meetings = {0};
    const unsigned *latches = NULL;
    VEC_EACH (it, l->instructions) {
        const IrValue *value = l->current = *it;
        if (!is_convergent(l, value))
            continue;
        latches = latches ? latches : count_latches(l, &meetings.edges);
        VEC_PUSH(meetings.blocks, value->block);
        meetings.depths += hash_word(depth_of(l, value->block) + 1);
        LLVMValueRef token = convergence_token(l, value->handle);
        const char *disagreement = token ? check_token(l, value, token) : NULL;
        meetings.uncontrolled |= !token;
        if (disagreement) {
            pair_caveat(l->pair, CAVEAT_CONVERGENCE, NO_PROOF, disagreement);
            meetings.open = disagreement;
        }
        for (uint32_t cycle = l->nest->innermost[value->block]; cycle != NO_CYCLE;
             cycle = l->nest->cycles.at[cycle].parent) {
            meetings.latches += hash_word(latches[cycle]);
            meetings.shares_header |= latches[cycle] > 1;
            if (l->nest->cycles.at[cycle].irreducible)
                meetings.open = "a convergent operation lies in an irreducible cycle";
        }
    }
    return meetings;
}

// Whether each block with a convergent operation is known on the other side, at the same depth.
static bool blocks_keep_their_cycles(Lowering *l, const Meetings *meetings, Lowering *other) {
    g_autoptr(GHashTable) depths = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (index, other->nest->order)
        if (!g_ascii_isdigit(*other->blocks.at[*index].name))
            g_hash_table_insert(depths, (char *)other->blocks.at[*index].name,
                                GUINT_TO_POINTER(depth_of(other, *index) + 1));
    VEC_EACH (index, meetings->blocks)
        if (GPOINTER_TO_UINT(g_hash_table_lookup(depths, l->blocks.at[*index].name)) !=
            depth_of(l, *index) + 1)
            return false;
    return true;
}

static const char *why_open(Pair *pair, const Meetings *before, const Meetings *after) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    if (before->open || after->open)
        return before->open ? before->open : after->open;
    if (!before->blocks.count || !after->blocks.count || before->edges == after->edges ||
        (!before->uncontrolled && !after->uncontrolled))
        return NULL;
    if ((before->shares_header || after->shares_header) && before->latches != after->latches)
        return "a convergent operation lies in loops that may share a header";
    if (before->depths != after->depths &&
        (source->nest->cycles.count || target->nest->cycles.count) &&
        !blocks_keep_their_cycles(source, before, target))
        return "a block with a convergent operation enters or leaves a cycle";
    return NULL;
}

void decide_convergence(Pair *pair) {
    if (pair->options.wave_size == 1)
        return;
    Meetings before = find_meetings(pair->sides[SOURCE]),
             after = find_meetings(pair->sides[TARGET]);
    pair->lanes_meet = before.blocks.count || after.blocks.count;
    // Callers may move a call of a function that does not say it is convergent.
    const Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    if (after.blocks.count && !(target->attributes & ATTR_CONVERGENT) &&
        !is_kernel(target->function) &&
        (source->attributes & ATTR_CONVERGENT || !before.blocks.count))
        pair_caveat(pair, CAVEAT_CONVERGENCE, NO_PROOF,
                    "the target has a convergent operation, and is not convergent itself");
    // A proof speaks of one way to meet. The source may have others, but the target may not.
    if (after.open && before.edges != after.edges)
        pair_caveat(pair, CAVEAT_CONVERGENCE, NO_PROOF, after.open);
    const char *open = why_open(pair, &before, &after);
    if (open)
        pair_caveat(pair, CAVEAT_CONVERGENCE, NO_WAVE_WITNESS, open);
    VEC_FREE(before.blocks);
    VEC_FREE(after.blocks);
}
