// What the files that print control flow share.
#pragma once

#include "fuzz/gen/generator.h"

typedef struct {
    unsigned from;
    Scope scope;
} Edge;

typedef struct {
    unsigned label;
    VEC(Edge) edges;
    unsigned made_at; // of a goto: it may land only in loops that began before
} Block;

typedef struct Loop {
    Block *next, *exit; // where `continue` and `break` go
    const GenValue *invariants;
    struct Loop *outer;
} Loop;

struct Flow {
    unsigned label, next_label;
    bool reachable;
    Loop *loop;
    unsigned loop_depth;
    unsigned assignable; // a mask of slots
    VEC(Block) gotos;    // whose labels are yet to be placed
    unsigned clock, barrier;
    const GenValue *last_assigned;
};

// flow.c

Block flow_new_block(Generator *g);
unsigned flow_edge_to(Generator *g, Block *block);
void flow_jump(Generator *g, Block *to);
void flow_branch(Generator *g, const GenValue *condition, Block *taken, Block *other);
void flow_branch_either_way(Generator *g, const GenValue *condition, Block *first, Block *second);
const char *flow_phi_text(Generator *g, const GenValue *phi, Block *block, unsigned slot);
GenValue *flow_new_phi(Generator *g, unsigned slot, Type type);
void flow_place_label(Generator *g, const Block *block);
void flow_enter(Generator *g, Block *block);
Block *flow_open_goto(Generator *g);
void flow_land_goto(Generator *g);

// control.c

void flow_statements(Generator *g, unsigned size);
void flow_compute(Generator *g, unsigned size);
void flow_go_to(Generator *g, unsigned size);
void flow_dispatch(Generator *g, const GenValue *selector, unsigned size, bool sets_state);

// arrays.c

void flow_array_loop(Generator *g, unsigned size);
void flow_bit_loop(Generator *g, unsigned size);

// cycles.c

void flow_plain_loop(Generator *g, unsigned size);
void flow_state_machine(Generator *g, unsigned size);
void flow_tangle(Generator *g, unsigned size);
