// How code expects to be started, as far as its file leaves that open.
#pragma once

#include "core/gcn/abi/function.h"

// Where an ordinary function gets its inreg arguments.
typedef enum {
    INREG_AFTER_IMPLICIT,
    INREG_IN_FIRST_SGPRS,   // llc 18
    INREG_IGNORED,          // llc 17 and older
    INREG_IN_QUEUE_POINTER, // llc 19 gives that to no function from code object 5 on
    INREG_FROM_S0,          // if llc's flag for flat scratch was given, which frees s[0:3]
} InregRule;

enum { PS_INPUT_COUNT = 16 };

// A function's frame starts at one of these, no better aligned than the ABI promises. The first
// leaves most padding when it is aligned further; in the second, every addition carries.
enum { USUAL_STACK_POINTER = 0x1210, CARRYING_STACK_POINTER = 0xfff0 };

typedef struct {
    unsigned wave_size;
    uint32_t ps_inputs; // which of a pixel shader's first VGPR arguments it is given
    InregRule inreg;
    // Of a kernel with no descriptor: where the address of its arguments is, and the bytes from
    // there to the first.
    Location kernarg_sgpr;
    uint32_t kernarg_header;
    uint32_t stack_pointer;
} GcnLaunch;

typedef VEC(GcnLaunch) GcnLaunchVec;

// Those that fit the code, the likeliest first; one if it says enough. The caller frees the vector.
GcnLaunchVec gcn_launches(const GcnFunction *function);
