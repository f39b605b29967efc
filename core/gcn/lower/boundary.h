// Where code meets its callers and callees: the entry, calls and returns.
#pragma once

#include "core/gcn/abi/convention.h"
#include "core/gcn/lower/machine.h"

// A write of a VGPR or AGPR under a mask that may hold lanes which were not launched.
typedef struct {
    Location location;
    Reg mask; // or 0 if it ignores exec
} WideWrite;

enum { SGPRS, VGPRS, AGPRS, REGISTER_FILES };

struct Boundary {
    ScratchAccess scratch_access;
    unsigned register_limits[REGISTER_FILES];
    Reg workitem_ids[3];
    IndexVec arguments; // the value of each of the signature's
    VEC(WideWrite) wide_writes;
    unsigned result_vgprs;
    IndexVec returns; // the blocks that return
};

// entry.c

void gcn_enter(Machine *m);
// The input with that key, or 0 if the source does not read it.
Reg source_input(Machine *m, const char *key);
// Does nothing if `value` is 0.
void set_at_entry(Machine *m, Location first, Reg value);

// kernel.c

void enter_kernel(Machine *m);
// Rules out a proof if the runtime need not fill one of these dwords of the implicit arguments.
void doubt_unlisted_implicit(Machine *m, uint64_t dwords);
// The dword at that offset from the kernel's first argument.
Reg kernarg_dword(Machine *m, uint32_t offset);
// The dword at that offset in the dispatch packet.
Reg dispatch_dword(Machine *m, uint32_t offset);

// control.c

// Ends a block that LEAVES_BY_TEST.
void test_jump_target(Machine *m);

// calls.c

// `address` is where the code jumps.
void call_outside(Machine *m, const OutsideCallee *callee, Reg address);

// exit.c

void begin_results(Machine *m);
void gcn_return(Machine *m);
// Once every block is lowered: faults at each return that has lost a callee-saved register.
void check_callee_saved(Machine *m);
