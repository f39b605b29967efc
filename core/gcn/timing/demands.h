// What the IR asks of the machine code's memory order. A fence has no instruction of its own, so it
// hands its needs to the nearest atomic, barrier, call or return on each side.
#pragma once

#include "core/gcn/timing/rules.h"

#include <llvm-c/Core.h>

enum { ALL_NEEDS = UINT8_MAX };

// NEED_ bits, and the instruction that brings them.
typedef struct {
    uint8_t always; // on every path, with no other access between
    uint8_t maybe;  // those and the rest
    LLVMValueRef by;
} Needs;

typedef struct {
    LLVMValueRef instruction; // NULL for the entry
    uint8_t event, spaces;    // one EVENT_ bit
    uint8_t bytes;            // of a load or a store
    uint8_t scope_bits;
    bool is_plain;     // an access that llc may merge, split or drop
    bool may_expand;   // into a loop of compare-and-swap
    bool is_avoidable; // some way through the function leaves it out, so llc may find it dead
    bool is_idle;      // an update that llc may turn into a load
    bool is_volatile;  // and reaches global memory
    bool has_policy;   // it needs no scope, but may have the bits of one
    bool ends_reads;   // its acquire is a fence's, and so also covers earlier atomics
    uint8_t own_release, own_acquire;
    Needs release, acquire;

    // How many of its kind certainly come before it and after it: of those that are not plain, and
    // of all.
    uint32_t before, after, all_before, all_after;
} Demand;

typedef enum { GROUPS_COMPACT, GROUPS_SPREAD, GROUPS_UNSAID } GroupMode;

typedef struct {
    uint64_t bytes;
    LLVMValueRef by; // the first
} Share;

// What the IR loads from global memory, or stores there.
typedef struct {
    uint64_t bytes;
    uint64_t alike_atomics; // with the cache policy of a volatile access
    Share volatiles, nontemporal;
    Share wide; // the volatile ones that may become several instructions
} AccessCounts;

typedef struct {
    VEC(Demand) at;
    AccessCounts counts[2]; // loads, then stores
    uint32_t volatile_count;
    uint32_t update_count;
    uint32_t idle_count;
    bool guesses_idle;       // the code leaves open which of those have become loads
    uint32_t reader_count;   // atomics that read, and calls and the entry, which stand for such
    bool has_calls;          // or is called
    bool has_other_accesses; // of global memory, than volatile ones
    bool has_needs;
    bool has_invariant_loads; // which llc may move past anything
    uint64_t lds_with_alloca; // the least bytes of LDS, if llc has moved an alloca there; or 0
    bool has_buffers;
    bool has_global_acquire; // one that does not wait for LDS
    bool has_one_lds_object;
    bool has_dead_end;  // an `unreachable` that follows no call or trap
    bool has_last_call; // one that follows a call
    LLVMValueRef
        acquired_load;      // a plain one that may see other waves' writes by an acquire; or NULL
    bool acquires_in_place; // some such acquire needs no invalidation
} Demands;

// `mode` says whether a workgroup may be spread over compute units. `group_size` is its most lanes.
Demands demands_read(LLVMValueRef function, const Setup *setup, GroupMode mode,
                     unsigned group_size);
void demands_clear(Demands *demands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Demands, demands_clear)

// Whether the same instructions can stand for both.
static inline bool demands_are_alike(const Demand *a, const Demand *b) {
    return a->event == b->event && a->spaces == b->spaces && a->bytes == b->bytes;
}
