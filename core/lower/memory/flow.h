// Control flow within one instruction. Each `begin` leaves the builder in the body.
#pragma once

#include "core/lower/values/values.h"

typedef struct {
    Reg counter; // variable
    Reg done;    // its value in the body and after the loop
    uint32_t head, exit;
} CountedLoop;

// `count` has 64 bits.
CountedLoop begin_loop(Lowering *l, Reg count);
void end_loop(Lowering *l, const CountedLoop *loop);
// Returns the block to give to end_if().
uint32_t begin_if(Lowering *l, Reg condition);
void end_if(Lowering *l, uint32_t after);
