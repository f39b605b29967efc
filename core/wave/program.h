// The wave program: a CFG of primitives (ops.def) on registers that hold one value a lane.
// A register may be written many times. One that a lane has not written holds an unobservable
// value.
#pragma once

#include "core/cfg/cycles.h"
#include "core/wave/caveat.h"
#include "core/wave/interface.h"

typedef uint32_t Reg; // 0 is no register

typedef struct {
    Bits value; // of a constant
    uint8_t width;
    bool constant;
    bool unobservable;  // a constant that stands for the bits of poison
    bool variable;      // made by wave_variable(); every other register has one definition
    bool outlives_mask; // lanes that wait elsewhere may still need their old value
} WaveRegister;

typedef struct {
    WaveOp op;
    Reg result, in[4];
    uint32_t imm;
    uint32_t origin; // index into `origins`
} WaveInst;

// The instruction of the original program that a primitive comes from.
typedef struct {
    const char *name;  // of what it defines: "%sum", "s2"; or NULL
    const char *text;  // or NULL, if `handle` can give it
    void *handle;      // the LLVMValueRef, for IR
    uint32_t line;     // or 0
    WaveType type;     // of its NAMED values
    uint32_t elements; // how many scalars it defines
} WaveOrigin;

typedef enum { EXIT_RETURN, EXIT_JUMP, EXIT_BRANCH } WaveExit;

typedef struct {
    const char *name; // NULL for a block that the original program does not have
    VEC(WaveInst) insts;
    WaveExit exit;
    Reg condition;
    uint32_t targets[2]; // of a branch: where the condition holds, and where it does not
    bool must_progress;  // in a cycle that it heads, looping for ever with no event is undefined
    bool is_counted;     // it heads a cycle that ends once a counter reaches a limit
} WaveBlock;

// A value that leaves or enters the program. `object` is 0 unless it is a pointer.
typedef struct {
    Reg value, poison, object;
    WaveType type;
} WaveScalar;

typedef VEC(WaveScalar) WaveScalarVec;

// Memory is arrays with one cell a byte; a value holds its cells lowest address first. Outside
// memory is never undef. Bytes that hold no pointer have OBJECT_WILD as provenance.
typedef enum {
    PLANE_DATA,
    PLANE_POISON,
    PLANE_UNDEF,
    PLANE_PROVENANCE,
    PLANE_FROM_UNDEF, // the data was computed from undef, so each load may see another value
    PLANE_COUNT
} WavePlane;

static inline unsigned wave_cell_width(WavePlane plane) {
    return plane == PLANE_DATA ? 8 : plane == PLANE_PROVENANCE ? OBJECT_WIDTH : 1;
}

// REGION_SHARED is right for any object. A private object all of whose accesses are known may have
// a region to itself, numbered from REGION_FIRST_PRIVATE, which makes proofs cheaper.
enum { REGION_SHARED, REGION_CONSTANT /* never changes */, REGION_FIRST_PRIVATE };

typedef struct {
    WavePlane plane;
    uint8_t bytes; // at most 128 bits of cells
    uint8_t alias_class;
    WaveSpace space;
    bool any_space; // through a flat pointer
    uint32_t region;
    WaveType type; // of the original's value, as a hint; its width is 0 if it has none
} WaveAccess;

typedef enum {
    REACH_NOTHING,
    REACH_ARGUMENTS,  // the objects of the pointer arguments
    REACH_EVERYTHING, // those, and all whose address the outside may know
    REACH_GROUP,      // also noalias objects, which other work-items of the launch were given too
} WaveReach;

// A call that is a promise does nothing. Its callee is a predicate with no model, of its arguments
// but the first, which says whether the promise is made here.
typedef enum {
    PROMISE_NONE,
    PROMISE_MADE, // undefined unless it holds: a target must find it made by its source
    PROMISE_KEPT, // the other way round: a source must find it kept by its target
} WavePromise;

typedef struct {
    uint32_t callee;
    WaveScalarVec arguments, results; // the results are registers from wave_call_result()
    WaveReach reads, writes;
    uint64_t unread_arguments, unwritten_arguments; // bit i exempts arguments.at[i] from that
    uint64_t captured_arguments; // bit i: later calls are certainly allowed to use that pointer
    // An event keeps its place among the others, and may answer differently each time. Any other
    // call is a function of its arguments and of what it reads, and writes nothing.
    bool is_event;
    bool reads_hidden_state; // not an event, but its answer may change at each event
    bool may_not_return;     // then the lane halts
    bool never_returns;
    bool may_unwind;     // so a caller may see memory as it is then
    bool halts_unseen;   // plain accesses may cross it even so
    bool synchronizes;   // afterwards, other threads may use what it reaches
    bool is_conditional; // only the lanes in which its last argument holds make it
    WavePromise promise;
    // For an argument that the original call does not have, what a difference in it means.
    VEC(const char *) roles; // it may be shorter than `arguments`, and hold NULLs
} WaveCall;

typedef enum {
    CHOICE_UNDEF,
    CHOICE_FREEZE,
    CHOICE_NAN,
    CHOICE_FLOAT,     // fusing, flushing, the sign of a zero
    CHOICE_TOLERANCE, // hardware's error: a difference counts only if every setting shows it
} WaveChoiceKind;

// The tag is anything that helps to tell choices of one kind apart, such as the user's opcode.
static inline uint32_t wave_choice_imm(WaveChoiceKind kind, unsigned tag) {
    return kind | tag << 8;
}

// The licences of APPROXIMATE. The bits from LICENCE_ULPS up count the error that !fpmath allows.
enum {
    LICENCE_REASSOC = 1 << 0,
    LICENCE_RECIPROCAL = 1 << 1,
    LICENCE_CONTRACT = 1 << 2,
    LICENCE_FUNCTION = 1 << 3,
    LICENCE_UNDEF = 1 << 4,        // another sample of what was computed from undef
    LICENCE_STORED_UNDEF = 1 << 5, // as many samples as there will be loads
    LICENCE_ADDRESS = 1 << 6,      // where locals lie
    LICENCE_HARDWARE = 1 << 7,     // an instruction that is not correctly rounded
    LICENCE_LIBRARY = 1 << 8,      // in a launch: exp or log, as a sequence of instructions
    LICENCE_ULPS = 1 << 9,
};
#define LICENCE_OF_BFLOAT (UINT32_C(1) << 31) // in a launch: its 16 bits are not a half

typedef enum {
    BARRIER_GROUP, // a signal and a wait in one
    BARRIER_SIGNAL,
    BARRIER_WAIT,
    BARRIER_WAVE,
} WaveBarrier;

// Whom an atomic access or a fence is for.
typedef enum { SCOPE_WORK_ITEM, SCOPE_ONE_WAVE, SCOPE_GROUP, SCOPE_LAUNCH } WaveScope;

enum {
    ORDER_ACQUIRES = 1 << 0,
    ORDER_RELEASES = 1 << 1,
    ORDER_ONCE_A_WAVE = 1 << 2, // all lanes make one access together
    ORDER_UNORDERED = 1 << 3,   // LangRef's ordering of that name
};

// Updates of one location give the same in any order if they have one `family`, other than 0.
static inline uint32_t wave_order_imm(unsigned flags, WaveScope scope, uint8_t family) {
    return flags | scope << 8 | family << 16;
}

// Instructions of the original that run together.
typedef struct {
    uint32_t block, origin; // of the first
    uint32_t instructions;
    bool is_masked; // a REACHED says which lanes run them; otherwise all in the block do
} WaveStretch;

typedef struct {
    WaveInterface *interface; // not owned
    const char *name;
    unsigned wave_size; // 1 on a target without waves
    // Machine code: every lane of the wave runs, every branch is uniform, and nothing is poison.
    bool is_machine_code;
    bool is_kernel_code; // its waves are filled from lane 0 up
    VEC(WaveRegister) registers;
    VEC(WaveBlock) blocks;     // block 0 is the entry, and no edge leads to it
    WaveScalarVec results;     // read at EXIT_RETURN
    uint32_t repeated_results; // the last ones are second samples of values that may be undef
    VEC(WaveOrigin) origins;
    VEC(WaveAccess) accesses;
    VEC(WaveCall) calls;
    VEC(const char *) reasons;
    VEC(WaveStretch) stretches;
    VEC(WaveCaveat) caveats; // the first of each kind and effect

    // Set by wave_finish().
    CycleNest *nest;
    bool crosses_lanes;
    uint32_t size; // primitives
} WaveProgram;

void wave_program_free(WaveProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaveProgram, wave_program_free)

// Appends the registers that the instruction reads, or writes.
void wave_append_reads(const WaveProgram *program, const WaveInst *inst, IndexVec *regs);
void wave_append_writes(const WaveProgram *program, const WaveInst *inst, IndexVec *regs);
void wave_append_exit_reads(const WaveProgram *program, const WaveBlock *block, IndexVec *regs);
void wave_append_scalars(const WaveScalarVec *scalars, IndexVec *regs);

// Adds to `needed`, one flag a register, all that the flagged ones are computed from.
void wave_mark_sources(const WaveProgram *program, bool *needed);

static inline unsigned wave_target_count(const WaveBlock *block) {
    return block->exit == EXIT_BRANCH ? 2 : block->exit == EXIT_JUMP;
}

Graph *wave_graph(const WaveProgram *program);

static inline unsigned wave_width(const WaveProgram *program, Reg reg) {
    return program->registers.at[reg].width;
}
