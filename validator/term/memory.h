// Memory as terms. A load passes the stores that cannot touch it, and reads from those that must.
#pragma once

#include "validator/term/term.h"

// A store of a loop. What varies from trip to trip is NO_TERM.
typedef struct {
    Term object, address;
    WaveAccess access;
} LoopStore;

typedef struct {
    VEC(LoopStore) stores;
    bool has_event;    // that may write anywhere
    bool synchronizes; // a call in it does
} LoopWrites;

typedef struct {
    TermGraph *graph;
    bool checks_bounds; // an access that leaves its object makes the rest irrelevant
    VEC(LoopWrites) loops;
    GHashTable *results;
} TermMemory;

TermMemory *term_memory_new(TermGraph *graph);
void term_memory_free(TermMemory *memory);
// After a change to `loops`.
void term_memory_forget_results(TermMemory *memory);

typedef struct {
    Term object, address;
} MemoryLocation;

// State 0 is the initial memory; others are unknown ones.
Term memory_state(TermMemory *memory, WavePlane plane, uint64_t state, uint16_t scope);
Term memory_after_store(TermMemory *memory, Term before, WaveAccess access, MemoryLocation at,
                        Term value);
Term memory_read(TermMemory *memory, Term state, WaveAccess access, MemoryLocation at);
// A TERM_LOAD in terms of the cells and stores below it.
Term memory_expand_load(TermMemory *memory, Term load);
// Without the latest stores that go to none of these objects.
Term memory_seen_through(TermMemory *memory, Term state, const TermVec *objects);

// The initial memory as a lane other than the first has it.
Term memory_of_lane(TermMemory *memory, WavePlane plane, unsigned lane);
// Whether a store has gone to that byte since other threads last had their turn at it. `state` is
// of the data, and `initially` the answer at the entry.
Term memory_is_written(TermMemory *memory, Term state, MemoryLocation at, Term initially);
// Whether another thread may use that byte.
Term memory_is_shared(TermGraph *graph, MemoryLocation at);

// One cell of a TERM_STATE, and of a local that nothing has written.
Term memory_state_cell(TermGraph *graph, Term state, WavePlane plane, MemoryLocation at);
Term memory_fresh_cell(TermGraph *graph, WavePlane plane);
// Whether the event with that number writes a cell that it reaches, and what.
Term memory_event_writes(TermGraph *graph, Term event, MemoryLocation at);
Term memory_event_cell(TermGraph *graph, WavePlane plane, Term event, MemoryLocation at);

WaveAccess memory_access_of(const TermGraph *graph, Term load_or_store);

// Whether a call reaches the object, given those that it was passed.
Term memory_is_reached(TermMemory *memory, WaveReach reach, Term object, const TermVec *passed);

// `op` is OP_OBJECT_BASE, _SIZE, _WRITABLE or _AT.
Term memory_query(TermGraph *graph, WaveOp op, Term operand);
// The width of the ids that outside pointers can have: at the entry, or once a call has run.
unsigned outside_object_width(const WaveInterface *interface, bool after_call);
