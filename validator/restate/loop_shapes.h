// The loops of an LLVM function, and what tells one shape of a loop from another.
#pragma once

#include "core/cfg/cycles.h"
#include "core/llvm/cfg.h"

enum { MOST_CONSTANT_TRIPS = 128 };

typedef struct {
    BlockList blocks;  // the header first
    BlockList entries; // outside it, with an edge to the header
    BlockList latches;
    bool is_top_tested; // its header can leave it, and is no latch
    bool is_bottom_tested;
    unsigned trips;            // how often its header runs, if a counter plainly says so; or 0
    LLVMValueRef switch_point; // a branch of its blocks on a value from outside, or NULL
    unsigned switch_points;
    unsigned work; // how many of its instructions are not there to count, address or branch
    bool is_innermost;
    // The phi and the limit that its only latch compares, and the constant that the phi steps by.
    LLVMValueRef counter, limit;
    uint64_t step;
} LoopShape;

// Each before those inside it. Empty if a cycle is irreducible.
typedef VEC(LoopShape) LoopShapes;

LoopShapes loop_shapes_of(LLVMValueRef function);
void loop_shapes_clear(LoopShapes *loops);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoopShapes, loop_shapes_clear)

bool loop_has_block(const LoopShape *loop, LLVMBasicBlockRef block);
bool loop_can_leave(const LoopShape *loop, LLVMBasicBlockRef block);
