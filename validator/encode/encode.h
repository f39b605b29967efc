// Turns wave programs into terms: the target first, then the source, which copies the target's
// choices and merges its values into the target's.
#pragma once

#include "core/wave/liveness.h"
#include "validator/match/match.h"

// Against machine code, all of outside memory is this one object.
enum { MAX_MODELLED_LANES = 5, OBJECT_OF_MACHINE = OBJECT_FIRST_NOALIAS - 1 };

typedef struct {
    // With no lanes listed, one lane stands for any, and cross-lane operations are opaque.
    unsigned lane_count;
    uint8_t lanes[MAX_MODELLED_LANES];
    unsigned unroll;           // repeats of each cycle; 0 encodes one arbitrary trip, for induction
    bool frees_source_choices; // they become variables instead of copies
    // Induction also looks at the source's first trips, and guesses that variables do not turn
    // negative or poison.
    bool strengthens;
    // Induction writes each counter in terms of the trip's number, which relates it to all others.
    bool counts_trips;
    bool against_machine;
    World *world; // if not NULL it gives the inputs, and every listed lane is launched
    double deadline;
} EncodeOptions;

typedef struct {
    Term value, poison, object;
} TermScalar;

typedef struct {
    Bdd guard;
    Term condition;
    const WaveInst *inst;
} Guarded;

typedef VEC(Guarded) GuardedVec;

typedef struct {
    Term planes[PLANE_COUNT];
} MemoryPlanes;

typedef struct {
    Bdd returned;
    VEC(TermScalar) results;
    MemoryPlanes initial, memory; // the shared region, at the entry and at the return
    // Where a call does not return; and of those, where its callee does not see all of memory.
    Bdd halted, halted_in_sight;
    MemoryPlanes memory_at_halt;
    Term thrown; // tells apart the exceptions of calls that are no events
    Term trace;  // wherever the lane ends
} LaneEnd;

typedef struct {
    Guarded place; // the condition is whether the access is made
    MemoryLocation at;
    WaveAccess access;
    Term events; // how many have happened
} ClassedAccess;

// A variable that a loop carries from trip to trip.
typedef struct {
    Reg reg, poison_reg;
    bool is_float;
    TermScalar initial, next;
    Term symbol;        // NO_TERM if it is guessed never to change
    Term step;          // if `symbol` is the initial value plus this for each earlier trip
    bool stays_defined; // it is guessed never to be poison
    // Of a target's variable that is guessed to be an extension of its low bits: the other fields
    // are about those, and these say where the guess fails at the entry and after a trip.
    Term overflows[2];
    Term leaves_bound; // where `next` breaks the bound that is guessed for it
} HeaderPhi;

typedef struct {
    uint32_t region;
    MemoryPlanes initial, next;
} MemoryPhi;

// A comparison in a loop, and the condition that stands for it in path conditions.
typedef struct {
    Term written, matched;
} LoopTest;

typedef struct {
    uint32_t cycle;
    uint32_t partner; // the number of the target's loop, from 1, or one beyond them all
    Bdd entered, repeats;
    bool must_progress;
    VEC(HeaderPhi) values;
    VEC(MemoryPhi) memories;
    VEC(LoopTest) tests;
    MemoryPlanes shared; // at the end of a trip
    Term trace;          // at the entry, if the loop has events
    LoopWrites writes;
    uint32_t undefined_before, excluded_before; // how many of those conditions precede its trip
} EncodedLoop;

typedef struct {
    const WaveProgram *program;
    Liveness *liveness; // once a loop has needed it
    GuardedVec undefined, excluded, unsure;
    GuardedVec kept; // the predicates of PROMISE_KEPT
    Bdd exceeded;    // a cycle needs more trips
    LaneEnd ends[MAX_MODELLED_LANES + 1];
    IndexVec reached; // a Bdd for each block
    VEC(ClassedAccess) accesses;
    VEC(EncodedLoop) loops;
} Encoding;

// A call's callee and what it may look at. TERM_EVENT's operands are the trace, the planes of
// memory, and value, poison and object of each argument.
enum { EVENT_FIRST_PLANE = 1, EVENT_FIRST_ARGUMENT = EVENT_FIRST_PLANE + PLANE_COUNT };

typedef struct {
    uint32_t callee;
    WaveReach reads;
    uint64_t unread_arguments;
} EventShape;

// A choice of the target.
typedef struct {
    Term variable, result, key;
    bool is_approximation;
    Bdd guard;
    Reg reg;
    uint32_t imm, next_alike;
    uint16_t loop;
    uint8_t lane;
    bool is_used;
    Term picked, allowed; // of a NaN: the NAN_PICK that uses it, and that one's last operand
} TargetChoice;

// Its arguments' values and its results' parts are in Encoder.call_terms.
typedef struct {
    uint32_t callee;
    uint32_t first_argument, argument_count, first_result, result_count;
    Term halts;
} PureCall;

// What an exit test says of a variable: that test, of the variable plus `offset`, holds on every
// trip but the first. If it is OP_EQ, the variable has not yet passed the limit.
typedef struct {
    WaveOp op;
    Term limit; // the loop does not change it; NO_TERM if there is no bound
    Term offset;
    bool limit_is_first, holds, counts_down;
} Bound;

// What earlier rounds of induction found out about a header phi.
typedef struct {
    uint64_t colour; // only variables of one colour may share a symbol
    bool seems_fixed, varies, turns_negative, turns_poison;
    uint8_t narrow_width; // it extends a value of that width, or 0
    bool is_signed, was_narrowed, leaves_bounds;
    Term step; // what each trip adds to it, or NO_TERM
    Bound bound;
} Guess;

typedef struct {
    Bdd guard;
    Term value;
} Case;

typedef struct Encoder {
    const WaveInterface *interface;
    TermGraph *graph;
    BddTable *bdds;
    TermMemory *memory;
    Lemmas *lemmas;
    Matcher *matcher;
    EncodeOptions options;
    Encoding target, source;
    bool gave_up; // too large, or out of time

    VEC(Case) cases;
    IndexVec regions;
    VEC(EventShape) shapes;
    VEC(TargetChoice) target_choices;
    GHashTable *latest_counterpart; // index plus one
    VEC(PureCall) pure_calls;
    TermVec call_terms, crossings;
    GHashTable *guesses;
    bool is_dry_run; // branches are paired with no proof, so the encoding is only for guessing
    bool used_source_choices;
    bool has_lone_crossing; // a cross-lane operation of the source that the target lacks
} Encoder;

Encoder *encoder_new(const WaveProgram *source, const WaveProgram *target, EncodeOptions options);
void encoder_free(Encoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_free)

// Encodes the target, if there is one, and the source. Returns false if it gave up.
bool encode_pair(Encoder *encoder);

Term encode_input(Encoder *encoder, uint32_t index, WavePart part, unsigned lane);
// That the modelled lanes lie in one row of a group: any launch may do so, but none must.
Term encode_ids_in_one_row(Encoder *encoder);
// A lane's memory at the entry.
Term encode_initial_memory(Encoder *encoder, WavePlane plane, unsigned lane);
Term encode_launched(Encoder *encoder, unsigned lane);
// What the event with that number answers: `index` is wave_input_imm(result, part).
Term encode_event_result(Encoder *encoder, Term event, uint32_t index, WaveType type);
Term encode_event_halts(Encoder *encoder, Term event);

Guess *encoder_guess(Encoder *encoder, bool of_source, uint32_t cycle, Reg reg);
// Whether samples suggest that they are equal under the guard, poison aside.
bool carried_agree(Encoder *encoder, TermScalar a, TermScalar b, Bdd guard);
// Returns whether the store is new.
bool loop_writes_add(LoopWrites *writes, LoopStore store);

// Whether any of them holds.
Term guarded_any(Encoder *encoder, const GuardedVec *items);
