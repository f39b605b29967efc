// Promises with no model. Each is "undefined unless P" at its own instruction, for a predicate P
// that the two sides share, so a target may make one only where and as its source does.
#pragma once

#include "core/lower/values/outside.h"

typedef struct {
    const char *what; // a noun phrase: "!amdgpu.noclobber"
    uint64_t detail;  // tells apart promises of one name
    unsigned traits;  // ROW_EXPLOITED, ROW_TIMELESS
    bool must_stay;   // nor may the target drop it
    Reg when;         // 0 for always
} Promise;

// About those values; unless it is timeless, also about memory and the events so far.
void promise_about(Lowering *l, Promise promise, const Scalar *values, unsigned count);
// About the current instruction, before it runs.
void promise_here(Lowering *l, Promise promise);
// About a call that is about to be emitted.
void promise_of_call(Lowering *l, Promise promise, const WaveCall *call);
// About the place that an access goes to.
void promise_at(Lowering *l, Promise promise, Reg address);
// What the row asks for, if anything.
Promise promise_for_row(const TableRow *row, const char *what, uint64_t detail);
// Equal for metadata that says the same on the two sides.
uint64_t node_digest(Lowering *l, LLVMValueRef node);

// The value, on which no witness may rest where `when` holds.
static inline Reg disputed(Lowering *l, Reg value, Reg when, const char *reason) {
    return is_constant(l, when, 0) ? value : wave_disputed(&l->builder, value, when, reason);
}
