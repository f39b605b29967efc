// Walks one program's blocks, each once: a loop makes one arbitrary trip.
#include "core/gcn/lower/marks.h"
#include "validator/mir/twin.h"

#include <string.h>

static bool is_variable(const Twin *twin, Reg reg) {
    return twin->program->registers.at[reg].variable;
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

static void describe(Twin *twin, uint32_t block, const WaveInst *inst) {
    TwinRegister *own = &twin->registers[inst->result];
    if (is_variable(twin, inst->result)) {
        word_map_set(&twin->assigned, assignment_key(block, inst->result),
                     GUINT_TO_POINTER(inst->in[0]));
        return;
    }
    *own = (TwinRegister){inst, .block = block};
    own->is_list = is_merge(inst) || is_undefined(inst) || inst->op == OP_LOAD ||
                   (inst->op == OP_COPY && is_variable(twin, inst->in[0]));
    own->is_split = is_merge(inst);
    own->varies = own->is_list;
    for (unsigned i = 0;
         !(wave_ops[inst->op].properties & OP_IS_CROSS_LANE) && i < wave_ops[inst->op].operands;
         i++)
        own->varies |= twin->registers[inst->in[i]].varies;
}

void twin_begin(Twin *twin, Twins *twins, const WaveProgram *program, bool is_source) {
    *twin = (Twin){twins,
                   program,
                   is_source,
                   wave_graph(program),
                   g_new0(TwinRegister, program->registers.count),
                   .blocks = g_new0(TwinBlock, program->blocks.count)};
    VEC_EACH (block, program->nest->order)
        VEC_EACH (inst, program->blocks.at[*block].insts)
            if (inst->result)
                describe(twin, *block, inst);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VEC_EACH (block, program->nest->order)
            VEC_EACH (inst, program->blocks.at[*block].insts)
                if (inst->op == OP_COPY && twin->registers[inst->in[0]].is_split &&
                    !twin->registers[inst->result].is_split)
                    has_changed = twin->registers[inst->result].is_split = true;
    }
}

void twin_clear(Twin *twin) {
    graph_free(twin->graph);
    g_free(twin->registers);
    g_free(twin->blocks);
    word_map_clear(&twin->assigned);
    word_map_clear(&twin->terms);
    VEC_FREE(twin->loads);
    VEC_FREE(twin->claims);
}

// Under which `from` leads there.
static Bdd edge_guard(const Twin *twin, uint32_t from, uint32_t block, Edges edges) {
    const WaveProgram *program = twin->program;
    const WaveBlock *source = &program->blocks.at[from];
    if (block == NO_NODE)
        return source->exit == EXIT_RETURN ? twin->blocks[from].guard : BDD_FALSE;
    Bdd guard = BDD_FALSE;
    if ((program->nest->position[from] >= program->nest->position[block]) == (edges == EDGES_BACK))
        for (unsigned i = 0; i < wave_target_count(source); i++)
            if (source->targets[i] == block)
                guard = bdd_or(twin->twins->bdds, guard, twin->blocks[from].edges[i]);
    return guard;
}

static const IndexVec *origins_of(const Twin *twin, uint32_t block) {
    return block == NO_NODE ? &twin->program->nest->order : &twin->graph->predecessors[block];
}

Bdd twin_arrivals(Twin *twin, uint32_t block, Edges edges) {
    Bdd guard = BDD_FALSE;
    VEC_EACH (from, *origins_of(twin, block))
        guard = bdd_or(twin->twins->bdds, guard, edge_guard(twin, *from, block, edges));
    return guard;
}

Cases twin_arriving_cases(Twin *twin, uint32_t block, Edges edges, Reg variable) {
    Twins *twins = twin->twins;
    const IndexVec *origins = origins_of(twin, block);
    g_autofree Cases *arriving = g_new0(Cases, origins->count + 1);
    for (uint32_t i = 0; i < origins->count; i++) {
        uint32_t from = origins->at[i];
        if (edge_guard(twin, from, block, edges) == BDD_FALSE)
            continue;
        Reg value =
            is_variable(twin, variable)
                ? GPOINTER_TO_UINT(word_map_get(&twin->assigned, assignment_key(from, variable)))
                : variable;
        if (value)
            arriving[i] = twin_cases(twin, value, twin->blocks[from].guard);
        else
            twins->obstacle = "a way out with no result";
    }
    uint32_t first = twins->cases.count;
    for (uint32_t i = 0; i < origins->count; i++)
        cases_add_all(twins, first, edge_guard(twin, origins->at[i], block, edges), arriving[i]);
    return cases_end(twins, first, twin_arrivals(twin, block, edges));
}

Memories twin_arriving_memory(Twin *twin, uint32_t block, Edges edges) {
    Twins *twins = twin->twins;
    Bdd care = twin_arrivals(twin, block, edges);
    Memories memory;
    for (WaveSpace space = 0; space < SPACES; space++) {
        uint32_t first = twins->cases.count;
        VEC_EACH (from, *origins_of(twin, block))
            cases_add(twins, first, edge_guard(twin, *from, block, edges),
                      twin->blocks[*from].memory.of[space]);
        memory.of[space] = cases_term(twins, cases_end(twins, first, care), care, NULL, 64);
    }
    return memory;
}

static Cases merge(Twin *twin, const WaveInst *inst, Bdd guard) {
    Twins *twins = twin->twins;
    Bdd active = twin_condition(twin, inst->in[0], guard);
    Cases fresh = twin_cases(twin, inst->in[1], bdd_and(twins->bdds, guard, active));
    Cases stale = twin_cases(twin, inst->in[2], bdd_without(twins->bdds, guard, active));
    uint32_t first = twins->cases.count;
    cases_add_all(twins, first, active, fresh);
    cases_add_all(twins, first, bdd_not(twins->bdds, active), stale);
    return cases_end(twins, first, guard);
}

static Cases undefined(Twin *twin, const WaveInst *inst) {
    unsigned width = wave_width(twin->program, inst->result);
    Term term = twin->is_source
                    ? NO_TERM
                    : twin_unknown(twin->twins, UNKNOWN_UNSET, inst->result, width, NULL, 0);
    if (term)
        word_map_set(&twin->twins->unset, term, twin);
    VEC_PUSH(twin->twins->cases, (LaneCase){BDD_TRUE, term});
    return (Cases){twin->twins->cases.count - 1, 1};
}

static void step(Twin *twin, uint32_t block, const WaveInst *inst, Memories *memory) {
    BddTable *bdds = twin->twins->bdds;
    Bdd guard = twin->blocks[block].guard;
    TwinRegister *result = &twin->registers[inst->result];
    if (is_merge(inst)) {
        result->cases = merge(twin, inst, guard);
    } else if (is_undefined(inst)) {
        result->cases = undefined(twin, inst);
    } else if (inst->op == OP_COPY && result->is_list) {
        if (cycle_headed_by(twin->program->nest, block) == NO_CYCLE)
            result->cases = twin_arriving_cases(twin, block, EDGES_FORWARD, inst->in[0]);
    } else if (inst->op == OP_UNDEFINED_IF || inst->op == OP_UNSURE_IF) {
        Bdd *ends = inst->op == OP_UNDEFINED_IF ? &twin->faults : &twin->doubts;
        *ends = bdd_or(bdds, *ends, bdd_and(bdds, guard, twin_condition(twin, inst->in[0], guard)));
    } else if (inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_BARRIER ||
               inst->op == OP_FENCE || inst->op == OP_ATOMIC || inst->op == OP_ATOMIC_END) {
        twin_access(twin, inst, guard, memory);
    } else if (wave_ops[inst->op].properties & OP_IS_EFFECT && inst->op != OP_REACHED &&
               inst->op != OP_EXCLUDE_IF) {
        twin->twins->obstacle = "a call";
    }
}

// Where a mask is empty, so is the lane's bit of it.
static Bdd lanes_if(Twin *twin, Reg condition, Bdd guard) {
    const WaveInst *test = twin->registers[condition].inst;
    const WaveProgram *program = twin->program;
    if (!test || test->op != OP_EQ || wave_width(program, test->in[0]) != program->wave_size ||
        !program->registers.at[test->in[1]].constant || program->registers.at[test->in[1]].value)
        return BDD_TRUE;
    return bdd_not(twin->twins->bdds,
                   twin_mask_bit(twin->twins, twin_term(twin, test->in[0], guard)));
}

static void leave(Twin *twin, uint32_t index) {
    BddTable *bdds = twin->twins->bdds;
    const WaveBlock *block = &twin->program->blocks.at[index];
    TwinBlock *own = &twin->blocks[index];
    own->edges[0] = own->guard;
    if (block->exit != EXIT_BRANCH)
        return;
    Bdd holds = twin_condition(twin, block->condition, own->guard);
    own->edges[0] = bdd_and(bdds, bdd_and(bdds, own->guard, holds),
                            lanes_if(twin, block->condition, own->guard));
    own->edges[1] = bdd_without(bdds, own->guard, holds);
}

void twin_walk(Twin *twin) {
    const WaveProgram *program = twin->program;
    for (Reg reg = 0; reg < program->registers.count; reg++) {
        twin->registers[reg].term = twin->registers[reg].chosen = NO_TERM;
        twin->registers[reg].cases = (Cases){0};
    }
    memset(twin->blocks, 0, program->blocks.count * sizeof *twin->blocks);
    word_map_clear(&twin->terms);
    twin->loads.count = twin->claims.count = 0;
    twin->faults = twin->doubts = BDD_FALSE;
    VEC_EACH (block, program->nest->order) {
        TwinBlock *own = &twin->blocks[*block];
        own->guard = *block ? twin_arrivals(twin, *block, EDGES_FORWARD) : BDD_TRUE;
        Memories memory = twin_arriving_memory(twin, *block, EDGES_FORWARD);
        for (WaveSpace space = 0; !*block && space < SPACES; space++)
            memory.of[space] = twin_unknown(twin->twins, UNKNOWN_MEMORY, space, 64, NULL, 0);
        if (cycle_headed_by(program->nest, *block) != NO_CYCLE)
            twin_enter_loop(twin, cycle_headed_by(program->nest, *block), &memory);
        VEC_EACH (inst, program->blocks.at[*block].insts)
            if (!twin->twins->bdds->exhausted)
                step(twin, *block, inst, &memory);
        own->memory = memory;
        leave(twin, *block);
    }
    twin_close_loops(twin);
}
