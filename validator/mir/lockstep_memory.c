// Each address space is a chain of stores, in one order for all that differ only in stores that
// cannot meet. A load depends on those of them that it may read. As in LLVM's memory model, lanes
// exchange nothing between one fence, barrier or ordered access and the next, and none is passed.
#include "core/gcn/lower/marks.h"
#include "validator/mir/lockstep.h"

enum { LONGEST_CHAIN = 128 };

typedef struct {
    Term before; // the chain
    Term address, lanes, value;
    unsigned bytes;
    WaveSpace space;
} Access;

static bool cannot_meet(Lockstep *lockstep, const Access *a, const Access *b) {
    TermGraph *graph = lockstep->graph;
    unsigned width = a->space == SPACE_GLOBAL ? 64 : 32;
    Term distance = term_binary(graph, OP_SUB, term_extract(graph, a->address, 0, width),
                                term_extract(graph, b->address, 0, width));
    if (!term_is_constant(graph, distance))
        return false;
    Bits ahead = term_value(graph, distance);
    return ahead >= b->bytes && (-ahead & bits_ones(width)) >= a->bytes;
}

static Term append(Lockstep *lockstep, Term chain, Access store) {
    store.before = chain;
    Term operands[] = {chain, store.address, store.lanes, store.value};
    Term longer = lockstep_unknown(lockstep, OP_STORE, 0, 64, operands, G_N_ELEMENTS(operands));
    if (!word_map_get(&lockstep->stores, longer)) {
        Access *kept = g_memdup2(&store, sizeof store);
        g_ptr_array_add(lockstep->owned, kept);
        word_map_set(&lockstep->stores, longer, kept);
    }
    return longer;
}

// The chain's last stores, last first. Returns what lies before them.
static Term unchain(Lockstep *lockstep, Term chain, const Access **stores, unsigned *count) {
    *count = 0;
    for (const Access *store;
         *count < LONGEST_CHAIN && (store = word_map_get(&lockstep->stores, chain));
         chain = store->before)
        stores[(*count)++] = store;
    return chain;
}

// It goes before the first with a later address among those that it can pass.
static Term insert(Lockstep *lockstep, Term chain, Access store) {
    const Access *stores[LONGEST_CHAIN];
    unsigned count, passed = 0;
    unchain(lockstep, chain, stores, &count);
    for (unsigned i = 0; i < count && cannot_meet(lockstep, &store, stores[i]); i++)
        passed = stores[i]->address > store.address ? i + 1 : passed;
    chain = append(lockstep, passed ? stores[passed - 1]->before : chain, store);
    while (passed--)
        chain = append(lockstep, chain, *stores[passed]);
    return chain;
}

static Term visible_to(Lockstep *lockstep, Term chain, const Access *load) {
    const Access *stores[LONGEST_CHAIN];
    unsigned count;
    chain = unchain(lockstep, chain, stores, &count);
    while (count--)
        if (!cannot_meet(lockstep, load, stores[count]))
            chain = insert(lockstep, chain, *stores[count]);
    return chain;
}

static void order_all(Lockstep *lockstep, const WaveInst *inst, uint32_t detail,
                      const Access *access, Memories *memory) {
    Term operands[] = {memory->of[SPACE_GLOBAL], memory->of[SPACE_LDS], memory->of[SPACE_PRIVATE],
                       access->address,          access->lanes,         access->value};
    for (WaveSpace space = 0; space < SPACES; space++)
        memory->of[space] =
            lockstep_unknown(lockstep, OP_FENCE, (uint64_t)detail << 32 | inst->op << 8 | space, 64,
                             operands, G_N_ELEMENTS(operands));
}

static Term loaded(Lockstep *lockstep, const WaveAccess *kind, const Access *load,
                   const Memories *memory) {
    Term operands[1 + SPACES] = {load->address};
    for (WaveSpace space = 0; !(kind->region & GCN_ACCESS_INVARIANT) && space < SPACES; space++)
        if (kind->any_space || space == kind->space)
            operands[1 + space] =
                kind->any_space ? memory->of[space] : visible_to(lockstep, memory->of[space], load);
    return lockstep_unknown(lockstep, OP_LOAD,
                            (uint64_t)kind->region << 8 | kind->space << 1 | kind->any_space,
                            8 * load->bytes, operands, G_N_ELEMENTS(operands));
}

void lockstep_access(LockstepSide *side, const WaveInst *inst, Bdd guard, Memories *memory) {
    Lockstep *lockstep = side->lockstep;
    if (inst->op != OP_LOAD && inst->op != OP_STORE) {
        order_all(lockstep, inst, inst->imm, &(Access){0}, memory);
        return;
    }
    const WaveAccess *kind = &side->program->accesses.at[inst->imm];
    Bdd lanes = lockstep_condition(side, inst->in[2], guard),
        here = bdd_and(lockstep->bdds, guard, lanes);
    Access access = {.address = lockstep_share(side, lockstep_term(side, inst->in[1], here)),
                     .lanes = bdd_term(lockstep->bdds, lanes),
                     .value = inst->in[3]
                                  ? lockstep_share(side, lockstep_term(side, inst->in[3], here))
                                  : NO_TERM,
                     .bytes = kind->bytes,
                     .space = kind->space};
    if (kind->region & GCN_ACCESS_CLAIM) {
        VEC_PUSH(side->claims, (LockstepClaim){loaded(lockstep, kind, &access, memory), here});
        return;
    }
    if (kind->region & GCN_ACCESS_ORDERED || (inst->op == OP_STORE && kind->any_space))
        order_all(lockstep, inst, kind->bytes << 8 | kind->space << 1 | kind->any_space, &access,
                  memory);
    else if (inst->op == OP_STORE)
        memory->of[kind->space] = insert(lockstep, memory->of[kind->space], access);
    if (inst->op == OP_STORE)
        return;
    if (kind->space == SPACE_GLOBAL)
        VEC_PUSH(side->loads, (LockstepLoad){access.address, access.bytes, here});
    Term value = loaded(lockstep, kind, &access, memory);
    uint32_t first = lockstep->cases.count;
    cases_add(lockstep, first, lanes, value);
    cases_add(lockstep, first, bdd_not(lockstep->bdds, lanes),
              term_constant(lockstep->graph, 8 * access.bytes, 0));
    side->registers[inst->result].cases = cases_end(lockstep, first, guard);
}

bool lockstep_loads_are_safe(Lockstep *lockstep) {
    VEC_EACH (load, lockstep->target.loads) {
        Bdd covered = BDD_FALSE;
        VEC_EACH (other, lockstep->source.loads)
            if (other->address == load->address && other->bytes >= load->bytes)
                covered = bdd_or(lockstep->bdds, covered, other->guard);
        if (!bdd_implies(lockstep->bdds, load->guard, covered))
            return false;
    }
    return true;
}

bool lockstep_claims_are_kept(Lockstep *lockstep) {
    VEC_EACH (claim, lockstep->target.claims) {
        Bdd covered = BDD_FALSE;
        VEC_EACH (other, lockstep->source.claims)
            if (other->access == claim->access)
                covered = bdd_or(lockstep->bdds, covered, other->guard);
        if (!bdd_implies(lockstep->bdds, claim->guard, covered))
            return false;
    }
    return true;
}
