// Loads and stores, and the memory that belongs to the code itself.
#pragma once

#include "core/gcn/lower/machine.h"

// Memory that the code addresses from a constant: its stack frame, its LDS, its arguments.
typedef struct {
    const char *name;
    WaveSpace space;
    uint32_t start, size;
    Reg object, base; // made on first use
} Segment;

struct MemoryState {
    Segment stack, lds, kernarg;
    bool has_dynamic_stack;
    unsigned dynamic_lds; // the source's object that follows `lds`, or OBJECT_NONE
    bool sees_private_aperture, sees_lds_aperture;
    Reg implicit_arguments;                   // their address, if the source reads them
    bool has_invalidated;                     // the scalar cache, on every path
    bool has_stored, has_cached_load_in_loop; // so far, in global memory
};

enum { FIRST_SEGMENT_REGION = 1 << 20, STALE_BYTES_REGION = 1 << 21 }; // beyond the source's

// segments.c

// `address` has 32 bits in SPACE_LDS and SPACE_PRIVATE, else 64.
typedef struct {
    WaveSpace space;
    bool is_flat;
    bool is_scalar; // ignores exec
    bool is_cached; // by the scalar cache
    Reg address;
    Reg in_range;    // if not 0, only these lanes take part; the rest load zero
    unsigned extent; // the bytes from here whose pages a load needs; 0 if another has seen to them
} Pointer;

// Up to 16 bytes.
Reg load_bytes(Machine *m, Pointer pointer, unsigned bytes);
void store_bytes(Machine *m, Pointer pointer, Reg value);
// Sets initial contents, in all lanes.
void initialize_segment(Machine *m, Segment *segment, uint32_t offset, Reg value);
// Whether the object is a global or another of the caller's, and not one of the source's locals.
Reg is_callers(Machine *m, Reg object);

// scalar_cache.c

void scalar_cache_note_store(Machine *m, Reg address, Reg when, unsigned bytes);
// What a scalar load may get where memory holds `value`.
Reg scalar_cache_load(Machine *m, Reg address, Reg value);
void scalar_cache_invalidate(Machine *m);
