// Each lane's view of memory during a run, and the events that it has gone through.
#pragma once

#include "core/wave/world.h"

enum { CELL_BYTES = 8 };

// Eight aligned bytes of one object. Masks have one bit a byte.
typedef struct {
    Bits provenance;
    uint64_t address, data;
    uint16_t object;
    uint8_t lane;
    uint8_t poison, undef, from_undef, tainted[PLANE_COUNT];
    uint8_t written, read; // by the program
    uint8_t published;     // stored where other threads could look, since they last had their turn
    bool synchronized;     // they have had one since the entry
    uint8_t constant, changed; // promised never to change; and changed by a store or a callee
    uint32_t events;           // how many of the lane's events it reflects
    uint32_t next;             // the lane's cell before this one, plus one
    uint64_t stored_classes[2], loaded_classes[2]; // alias classes, for each half
} Cell;

typedef struct {
    Bits value;
    uint16_t object;
    bool poison;
    // The value or object, and the flag, rest on a source's choice, an approximation or a hidden
    // meaning.
    bool tainted, poison_tainted;
} Concrete;

typedef VEC(Cell) CellVec;

typedef struct {
    const WaveInst *inst;
    const WaveCall *call;
    uint32_t first_argument;       // in Memory.arguments
    uint32_t first_cell, end_cell; // in Memory.snapshots: what the lane had written and it may read
    uint32_t escaped;              // how many of the lane's escaped objects it may reach
} Event;

typedef struct {
    VEC(Event) events;
    IndexVec escaped;   // local and noalias objects whose address the outside knows
    uint32_t last_cell; // plus one
    uint64_t changes;   // stores that changed something
} LaneMemory;

typedef struct {
    const WaveProgram *program;
    World *world;
    bool has_provenance, in_atomic;
    CellVec cells, snapshots;
    VEC(Concrete) arguments;
    uint32_t *slots, slot_count; // open addressing: an index into `cells`, plus one
    LaneMemory lanes[MAX_LANES];
} Memory;

typedef struct {
    unsigned lane, object;
    uint64_t address;
} Place;

void memory_start(Memory *memory, const WaveProgram *program, World *world);
void memory_clear(Memory *memory);

// These return false if the access breaks an alias class, lies in another space, or shows that
// constant memory changes.
bool memory_load(Memory *memory, const WaveAccess *access, Place place, Bits *value, bool *tainted);
bool memory_store(Memory *memory, const WaveAccess *access, Place place, Bits value, bool tainted);
void memory_forget(Memory *memory, unsigned lane, unsigned object);

// Logs an event with the call's arguments. Returns how many cells it copied.
uint32_t memory_add_event(Memory *memory, unsigned lane, const WaveInst *inst,
                          const Concrete *arguments);

// The lanes in which a callee has changed what was loaded as constant.
LaneMask memory_changed_constants(Memory *memory);

bool memory_event_reads(const Memory *memory, const Event *event, const Cell *cell);

Cell memory_cell(Memory *memory, Place place);
Concrete cell_byte(const Cell *cell, unsigned byte);

// Appends the cells that the lane has written, as they are now.
void memory_written_cells(Memory *memory, unsigned lane, CellVec *cells);
// The cell after that many events, had the program never written it.
Cell memory_unwritten_cell(Memory *memory, Place place, uint32_t events);
