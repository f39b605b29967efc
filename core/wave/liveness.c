// Each read is followed backward until it meets an assignment.
#include "core/wave/liveness.h"

struct Liveness {
    GHashTable *live;
};

static void *key_of(uint32_t block, Reg variable) {
    return GSIZE_TO_POINTER((uint64_t)block << 32 | variable);
}

typedef VEC(uint64_t) Pending;

static void note_reads(const WaveProgram *program, uint32_t block, IndexVec *regs,
                       GHashTable *assigned, Pending *pending) {
    while (regs->count) {
        Reg reg = VEC_POP(*regs);
        if (program->registers.at[reg].variable &&
            !g_hash_table_contains(assigned, key_of(block, reg)))
            VEC_PUSH(*pending, GPOINTER_TO_SIZE(key_of(block, reg)));
    }
}

Liveness *liveness_new(const WaveProgram *program) {
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    g_autoptr(Graph) graph = wave_graph(program);
    Pending pending = {0};
    IndexVec regs = {0};
    VEC_EACH (index, program->nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        VEC_EACH (inst, block->insts) {
            wave_append_reads(program, inst, &regs);
            note_reads(program, *index, &regs, assigned, &pending);
            if (program->registers.at[inst->result].variable)
                g_hash_table_add(assigned, key_of(*index, inst->result));
        }
        wave_append_exit_reads(program, block, &regs);
        note_reads(program, *index, &regs, assigned, &pending);
    }
    Liveness *liveness = g_new(Liveness, 1);
    liveness->live = g_hash_table_new(NULL, NULL);
    while (pending.count) {
        uint64_t key = VEC_POP(pending);
        if (!g_hash_table_add(liveness->live, GSIZE_TO_POINTER(key)))
            continue;
        VEC_EACH (from, graph->predecessors[key >> 32])
            if (!g_hash_table_contains(assigned, key_of(*from, (Reg)key)))
                VEC_PUSH(pending, GPOINTER_TO_SIZE(key_of(*from, (Reg)key)));
    }
    VEC_FREE(pending);
    VEC_FREE(regs);
    return liveness;
}

void liveness_free(Liveness *liveness) {
    if (liveness)
        g_hash_table_unref(liveness->live);
    g_free(liveness);
}

bool liveness_at_entry(const Liveness *liveness, uint32_t block, Reg variable) {
    return g_hash_table_contains(liveness->live, key_of(block, variable));
}
