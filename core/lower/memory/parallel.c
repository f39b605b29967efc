// LangRef, "llvm.loop.parallel_accesses": the accesses in a loop's groups do not depend on those of
// its other trips. Each is a promise about its address and its trip.
#include "core/lower/memory/memory.h"
#include "core/support/rng.h"

typedef struct ParallelLoop {
    LLVMValueRef loop; // its metadata, or NULL if it is not parallel
    unsigned number;   // among those that are
    Reg trip;          // a variable that counts on over all entries
} ParallelLoop;

static bool names_groups(LLVMValueRef property) {
    return node_is_string(node_operand(property, 0), "llvm.loop.parallel_accesses");
}

static bool is_parallel(LLVMValueRef loop) {
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++)
        if (names_groups(node_operand(loop, i)))
            return true;
    return false;
}

void declare_parallel_loops(Lowering *l) {
    unsigned count = 0;
    VEC_EACH (index, l->nest->order) {
        const Block *block = &l->blocks.at[*index];
        LLVMValueRef loop = metadata_named(terminator_of(block)->handle, "llvm.loop");
        for (unsigned i = 0; i < block->successor_count && is_parallel(loop); i++) {
            uint32_t cycle = cycle_repeated_by(l, block, i);
            if (cycle == NO_CYCLE)
                continue;
            if (!l->parallel_loops)
                l->parallel_loops = ARENA_NEW(&l->pair->arena, ParallelLoop, l->nest->cycles.count);
            ParallelLoop *parallel = &l->parallel_loops[cycle];
            if (parallel->loop && parallel->loop != loop)
                doubt(l, "parallel accesses that the latches of a loop disagree on");
            if (!parallel->loop)
                *parallel = (ParallelLoop){loop, ++count, variable_from(l, constant(l, 64, 0))};
        }
    }
}

void count_parallel_trips(Lowering *l, const Block *block) {
    uint32_t cycle = l->parallel_loops ? cycle_headed_by(l->nest, block_index(l, block)) : NO_CYCLE;
    Reg trip = cycle == NO_CYCLE ? 0 : l->parallel_loops[cycle].trip;
    if (trip)
        wave_assign(&l->builder, trip, binary_with(l, OP_ADD, trip, 1));
}

// `groups` is one group, which is an empty node, or a list of them.
static bool is_in_groups(LLVMValueRef groups, LLVMValueRef group) {
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(groups); i++)
        if (node_operand(groups, i) == group)
            return true;
    return groups == group;
}

static bool lists_any(LLVMValueRef loop, LLVMValueRef groups) {
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++) {
        LLVMValueRef property = node_operand(loop, i);
        for (unsigned j = 1; names_groups(property) && node_operand(property, j); j++)
            if (is_in_groups(groups, node_operand(property, j)))
                return true;
    }
    return false;
}

void promise_parallel_access(Lowering *l, Reg address, AccessKind kind) {
    LLVMValueRef groups =
        l->parallel_loops ? metadata_named(l->current->handle, "llvm.access.group") : NULL;
    for (uint32_t cycle = l->nest->innermost[l->current->block]; groups && cycle != NO_CYCLE;
         cycle = l->nest->cycles.at[cycle].parent) {
        const ParallelLoop *parallel = &l->parallel_loops[cycle];
        if (!lists_any(parallel->loop, groups))
            continue;
        Promise promise = {"an access of a parallel loop", hash_combine(parallel->number, kind),
                           .traits = ROW_EXPLOITED};
        if (!address)
            promise_here(l, promise);
        Reg trip = unary(l, OP_COPY, parallel->trip);
        promise_at(l, promise, address ? join(l, trip, address) : trip);
    }
}
