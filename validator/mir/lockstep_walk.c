// Walks one program's blocks, each once: a loop makes one arbitrary trip.
#include "core/gcn/lower/marks.h"
#include "validator/mir/lockstep.h"

#include <string.h>

static bool is_variable(const LockstepSide *side, Reg reg) {
    return side->program->registers.at[reg].variable;
}

static bool is_merge(const WaveInst *inst) {
    return inst->op == OP_SELECT && inst->imm == GCN_UNDER_EXEC;
}

static bool is_undefined(const WaveInst *inst) {
    return inst->op == OP_CHOICE && (inst->imm & 0xff) == CHOICE_UNDEF;
}

static uint64_t assignment_key(uint32_t block, Reg variable) {
    return (uint64_t)block << 32 | variable;
}

static void describe(LockstepSide *side, uint32_t block, const WaveInst *inst) {
    LockstepRegister *own = &side->registers[inst->result];
    if (is_variable(side, inst->result)) {
        word_map_set(&side->assigned, assignment_key(block, inst->result),
                     GUINT_TO_POINTER(inst->in[0]));
        return;
    }
    *own = (LockstepRegister){inst, .block = block};
    own->is_list = is_merge(inst) || is_undefined(inst) || inst->op == OP_LOAD ||
                   (inst->op == OP_COPY && is_variable(side, inst->in[0]));
    own->is_split = is_merge(inst);
    own->varies = own->is_list;
    for (unsigned i = 0;
         !(wave_ops[inst->op].properties & OP_IS_CROSS_LANE) && i < wave_ops[inst->op].operands;
         i++)
        own->varies |= side->registers[inst->in[i]].varies;
}

void lockstep_side_begin(LockstepSide *side, Lockstep *lockstep, const WaveProgram *program,
                         bool is_source) {
    *side = (LockstepSide){lockstep,
                           program,
                           is_source,
                           wave_graph(program),
                           g_new0(LockstepRegister, program->registers.count),
                           .blocks = g_new0(LockstepBlock, program->blocks.count)};
    VEC_EACH (block, program->nest->order)
        VEC_EACH (inst, program->blocks.at[*block].insts)
            if (inst->result)
                describe(side, *block, inst);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VEC_EACH (block, program->nest->order)
            VEC_EACH (inst, program->blocks.at[*block].insts)
                if (inst->op == OP_COPY && side->registers[inst->in[0]].is_split &&
                    !side->registers[inst->result].is_split)
                    has_changed = side->registers[inst->result].is_split = true;
    }
}

void lockstep_side_clear(LockstepSide *side) {
    graph_free(side->graph);
    g_free(side->registers);
    g_free(side->blocks);
    word_map_clear(&side->assigned);
    word_map_clear(&side->terms);
    VEC_FREE(side->loads);
    VEC_FREE(side->claims);
}

// Under which `from` leads there.
static Bdd edge_guard(const LockstepSide *side, uint32_t from, uint32_t block, Edges edges) {
    const WaveProgram *program = side->program;
    const WaveBlock *source = &program->blocks.at[from];
    if (block == NO_NODE)
        return source->exit == EXIT_RETURN ? side->blocks[from].guard : BDD_FALSE;
    Bdd guard = BDD_FALSE;
    if ((program->nest->position[from] >= program->nest->position[block]) == (edges == EDGES_BACK))
        for (unsigned i = 0; i < wave_target_count(source); i++)
            if (source->targets[i] == block)
                guard = bdd_or(side->lockstep->bdds, guard, side->blocks[from].edges[i]);
    return guard;
}

static const IndexVec *origins_of(const LockstepSide *side, uint32_t block) {
    return block == NO_NODE ? &side->program->nest->order : &side->graph->predecessors[block];
}

Bdd lockstep_arrivals(LockstepSide *side, uint32_t block, Edges edges) {
    Bdd guard = BDD_FALSE;
    VEC_EACH (from, *origins_of(side, block))
        guard = bdd_or(side->lockstep->bdds, guard, edge_guard(side, *from, block, edges));
    return guard;
}

Cases lockstep_arriving_cases(LockstepSide *side, uint32_t block, Edges edges, Reg variable) {
    Lockstep *lockstep = side->lockstep;
    const IndexVec *origins = origins_of(side, block);
    g_autofree Cases *arriving = g_new0(Cases, origins->count + 1);
    for (uint32_t i = 0; i < origins->count; i++) {
        uint32_t from = origins->at[i];
        if (edge_guard(side, from, block, edges) == BDD_FALSE)
            continue;
        Reg value =
            is_variable(side, variable)
                ? GPOINTER_TO_UINT(word_map_get(&side->assigned, assignment_key(from, variable)))
                : variable;
        if (value)
            arriving[i] = lockstep_cases(side, value, side->blocks[from].guard);
        else
            lockstep->obstacle = "a way out with no result";
    }
    uint32_t first = lockstep->cases.count;
    for (uint32_t i = 0; i < origins->count; i++)
        cases_add_all(lockstep, first, edge_guard(side, origins->at[i], block, edges), arriving[i]);
    return cases_end(lockstep, first, lockstep_arrivals(side, block, edges));
}

Memories lockstep_arriving_memory(LockstepSide *side, uint32_t block, Edges edges) {
    Lockstep *lockstep = side->lockstep;
    Bdd care = lockstep_arrivals(side, block, edges);
    Memories memory;
    for (WaveSpace space = 0; space < SPACES; space++) {
        uint32_t first = lockstep->cases.count;
        VEC_EACH (from, *origins_of(side, block))
            cases_add(lockstep, first, edge_guard(side, *from, block, edges),
                      side->blocks[*from].memory.of[space]);
        memory.of[space] = cases_term(lockstep, cases_end(lockstep, first, care), care, NULL, 64);
    }
    return memory;
}

static Cases merge(LockstepSide *side, const WaveInst *inst, Bdd guard) {
    Lockstep *lockstep = side->lockstep;
    Bdd active = lockstep_condition(side, inst->in[0], guard);
    Cases fresh = lockstep_cases(side, inst->in[1], bdd_and(lockstep->bdds, guard, active));
    Cases stale = lockstep_cases(side, inst->in[2], bdd_without(lockstep->bdds, guard, active));
    uint32_t first = lockstep->cases.count;
    cases_add_all(lockstep, first, active, fresh);
    cases_add_all(lockstep, first, bdd_not(lockstep->bdds, active), stale);
    return cases_end(lockstep, first, guard);
}

static Cases undefined(LockstepSide *side, const WaveInst *inst) {
    unsigned width = wave_width(side->program, inst->result);
    Term term = side->is_source
                    ? NO_TERM
                    : lockstep_unknown(side->lockstep, UNKNOWN_UNSET, inst->result, width, NULL, 0);
    if (term)
        word_map_set(&side->lockstep->unset, term, side);
    VEC_PUSH(side->lockstep->cases, (LaneCase){BDD_TRUE, term});
    return (Cases){side->lockstep->cases.count - 1, 1};
}

static void step(LockstepSide *side, uint32_t block, const WaveInst *inst, Memories *memory) {
    BddTable *bdds = side->lockstep->bdds;
    Bdd guard = side->blocks[block].guard;
    LockstepRegister *result = &side->registers[inst->result];
    if (is_merge(inst)) {
        result->cases = merge(side, inst, guard);
    } else if (is_undefined(inst)) {
        result->cases = undefined(side, inst);
    } else if (inst->op == OP_COPY && result->is_list) {
        if (cycle_headed_by(side->program->nest, block) == NO_CYCLE)
            result->cases = lockstep_arriving_cases(side, block, EDGES_FORWARD, inst->in[0]);
    } else if (inst->op == OP_UNDEFINED_IF || inst->op == OP_UNSURE_IF) {
        Bdd *ends = inst->op == OP_UNDEFINED_IF ? &side->faults : &side->doubts;
        *ends =
            bdd_or(bdds, *ends, bdd_and(bdds, guard, lockstep_condition(side, inst->in[0], guard)));
    } else if (inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_BARRIER ||
               inst->op == OP_FENCE || inst->op == OP_ATOMIC || inst->op == OP_ATOMIC_END) {
        lockstep_access(side, inst, guard, memory);
    } else if (wave_ops[inst->op].properties & OP_IS_EFFECT && inst->op != OP_REACHED &&
               inst->op != OP_EXCLUDE_IF) {
        side->lockstep->obstacle = "a call";
    }
}

// Where a mask is empty, so is the lane's bit of it.
static Bdd lanes_if(LockstepSide *side, Reg condition, Bdd guard) {
    const WaveInst *test = side->registers[condition].inst;
    const WaveProgram *program = side->program;
    if (!test || test->op != OP_EQ || wave_width(program, test->in[0]) != program->wave_size ||
        !program->registers.at[test->in[1]].constant || program->registers.at[test->in[1]].value)
        return BDD_TRUE;
    return bdd_not(side->lockstep->bdds,
                   lockstep_mask_bit(side->lockstep, lockstep_term(side, test->in[0], guard)));
}

static void leave(LockstepSide *side, uint32_t index) {
    BddTable *bdds = side->lockstep->bdds;
    const WaveBlock *block = &side->program->blocks.at[index];
    LockstepBlock *own = &side->blocks[index];
    own->edges[0] = own->guard;
    if (block->exit != EXIT_BRANCH)
        return;
    Bdd holds = lockstep_condition(side, block->condition, own->guard);
    own->edges[0] = bdd_and(bdds, bdd_and(bdds, own->guard, holds),
                            lanes_if(side, block->condition, own->guard));
    own->edges[1] = bdd_without(bdds, own->guard, holds);
}

void lockstep_walk(LockstepSide *side) {
    const WaveProgram *program = side->program;
    for (Reg reg = 0; reg < program->registers.count; reg++) {
        side->registers[reg].term = side->registers[reg].chosen = NO_TERM;
        side->registers[reg].cases = (Cases){0};
    }
    memset(side->blocks, 0, program->blocks.count * sizeof *side->blocks);
    word_map_clear(&side->terms);
    side->loads.count = side->claims.count = 0;
    side->faults = side->doubts = BDD_FALSE;
    VEC_EACH (block, program->nest->order) {
        LockstepBlock *own = &side->blocks[*block];
        own->guard = *block ? lockstep_arrivals(side, *block, EDGES_FORWARD) : BDD_TRUE;
        Memories memory = lockstep_arriving_memory(side, *block, EDGES_FORWARD);
        for (WaveSpace space = 0; !*block && space < SPACES; space++)
            memory.of[space] = lockstep_unknown(side->lockstep, UNKNOWN_MEMORY, space, 64, NULL, 0);
        if (cycle_headed_by(program->nest, *block) != NO_CYCLE)
            lockstep_enter_loop(side, cycle_headed_by(program->nest, *block), &memory);
        VEC_EACH (inst, program->blocks.at[*block].insts)
            if (!side->lockstep->bdds->exhausted)
                step(side, *block, inst, &memory);
        own->memory = memory;
        leave(side, *block);
    }
    lockstep_close_loops(side);
}
