// The callee that plays a function with no body against machine code. It is one of those that the
// attributes of every call allow, so a difference that it shows is real, but agreement is no proof.
// Both sides pass it, in this order: the arguments, the bytes that it reads through them, the ids,
// the address of an indirect callee, and whether the lane calls at all.
#pragma once

#include "core/lower/ir/attributes.h"
#include "core/wave/builder.h"

enum { STAND_IN_POINTERS = 64, STAND_IN_BYTES = 64 };
enum { STAND_IN_IDS = 6 }; // of the work-item along x, y and z, then of the group

typedef struct {
    LLVMValueRef call; // the first; all agree with it on types and on how they are passed
    const char *name;  // NULL if it is called through a pointer
    bool is_ambiguous; // they do not agree after all
    bool is_event, reads_memory;
    unsigned ids; // a bit for each that it is given
    int returned; // the argument that is its result, or -1
    // By argument: how many bytes it reads, and then writes, where that points.
    uint8_t read[STAND_IN_POINTERS], written[STAND_IN_POINTERS];
} StandIn;

// Whether it calls a declared function that is no intrinsic, or calls through a pointer.
bool needs_stand_in(LLVMValueRef instruction);
// From all the calls that its function makes of the same callee, or through any pointer.
StandIn stand_in_for(const Layout *layout, LLVMValueRef call);

// Then the back end chooses the address, and both sides pass zero for it.
static inline bool stand_in_borrows(const StandIn *callee, unsigned argument) {
    return argument < STAND_IN_POINTERS && (callee->read[argument] || callee->written[argument]);
}

// With no arguments or results yet.
WaveCall stand_in_begin(WaveBuilder *builder, const StandIn *callee);
// `role` is NULL for an argument that the original has.
void stand_in_pass(WaveBuilder *builder, WaveCall *call, Reg value, Reg poison, const char *role);
const char *stand_in_memory_role(WaveBuilder *builder, unsigned argument, unsigned byte);
const char *stand_in_id_role(unsigned id);
// `address` is 0 unless the call is indirect. The lanes where `when` holds make the call.
void stand_in_finish(WaveBuilder *builder, WaveCall *call, Reg address, Reg when);
