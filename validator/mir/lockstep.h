// Two machine programs with the same control flow, as terms. One lane stands for any. A register is
// a list of cases, by the lanes and paths in which each write to it was the last, so an instruction
// sees only what its active lanes hold. What crosses lanes or reaches memory is an unknown function
// of its operands. The target is encoded first, and the source's values merge into its own.
#pragma once

#include "core/support/word_map.h"
#include "validator/match/match.h"

typedef struct {
    Bdd guard;
    Term term; // NO_TERM where the source leaves it undefined
} LaneCase;

typedef struct {
    uint32_t first, count; // in Lockstep.cases; their guards are disjoint
} Cases;

enum { SPACES = SPACE_PRIVATE + 1 };

typedef struct {
    Term of[SPACES];
} Memories;

typedef struct {
    const WaveInst *inst;
    uint32_t block;
    bool is_list;  // it has `cases`
    bool varies;   // its term depends on the lanes that are asked about
    bool is_split; // it may come from a write under exec
    Cases cases;
    Term term; // if not NO_TERM, its value wherever `valid` holds
    Bdd valid;
    Term chosen; // what the source takes for its undefined cases
} LockstepRegister;

typedef struct {
    Bdd guard, edges[2];
    Memories memory; // at its end
} LockstepBlock;

typedef struct {
    Term address;
    unsigned bytes;
    Bdd guard;
} LockstepLoad;

// A memory operand, with the address and the stores that its access sees.
typedef struct {
    Term access;
    Bdd guard;
} LockstepClaim;

typedef struct {
    struct Lockstep *lockstep;
    const WaveProgram *program;
    bool is_source;
    Graph *graph;
    LockstepRegister *registers;
    LockstepBlock *blocks;
    WordMap assigned;        // by block and variable: the Reg
    WordMap terms;           // by Reg and guard
    VEC(LockstepLoad) loads; // that may fault
    VEC(LockstepClaim) claims;
    Bdd faults, doubts;
} LockstepSide;

// The lanes of a loop: all, for what is not written under exec; or those that are still in it,
// those that have left, and those that never entered.
typedef enum { LANES_ALL, LANES_ACTIVE, LANES_WAITING, LANES_OUTSIDE, LANE_GROUPS } LaneGroup;

// What is guessed of a variable that a loop carries, in one group of lanes.
typedef struct {
    bool is_source, changes;
    Reg variable, copy;
    LaneGroup lanes;
    uint32_t leader;       // once it changes: the index of the first guess that it equals
    unsigned loose_halves; // of a mask: those that may hold lanes which did not enter the loop
    Cases initial, next;
} LoopGuess;

typedef struct {
    VEC(LoopGuess) guesses; // the target's first
    bool stores[SPACES];
    Bdd entered, active; // the lanes, at the target's entry and at its header
    Memories initial[2];
} LockstepLoop;

// A register of the target that is undefined in some of the lanes that were asked about.
typedef struct {
    Cases defined; // in Lockstep.gap_cases
    Bdd care;
    Term term;
    bool is_taken;
} TargetGap;

// What the source takes for its undefined lanes: what a register of the target with the same other
// lanes holds, what the target has in their place in a larger term, or what its other lanes hold.
typedef enum { FILL_FROM_REGISTER, FILL_FROM_TERM, FILL_FROM_LANES, FILLINGS } Filling;

typedef struct Lockstep {
    TermGraph *graph;
    BddTable *bdds;
    Matcher *matcher;
    LockstepSide source, target;
    LockstepLoop *loops;
    VEC(LaneCase) cases;
    GHashTable *unknowns;
    WordMap ballots, bits, confined, stores;
    GPtrArray *owned;
    Filling filling;
    bool has_gaps, is_noting_gaps;
    WordMap unset;   // the target's undefined values
    WordMap copies;  // from a choice of the source to the target's term
    WordMap flagged; // the target's results, by their flags and what they are without
    VEC(TargetGap) gaps;
    VEC(LaneCase) gap_cases;
    const char *obstacle; // what has no place in such a proof, or NULL
} Lockstep;

// lockstep_values.c

// The same for the same kind, detail and operands.
Term lockstep_unknown(Lockstep *lockstep, unsigned kind, uint64_t detail, unsigned width,
                      const Term *operands, unsigned count);
enum { UNKNOWN_BIT = OP_COUNT, UNKNOWN_CARRIED, UNKNOWN_MEMORY, UNKNOWN_UNSET };
// Notes a term of the target, or gives the target's that a term of the source is proved to equal.
Term lockstep_share(LockstepSide *side, Term term);
Term lockstep_term(LockstepSide *side, Reg reg, Bdd guard);
Bdd lockstep_condition(LockstepSide *side, Reg reg, Bdd guard);
Cases lockstep_cases(LockstepSide *side, Reg reg, Bdd guard);
// The lane's own bit of a mask; or where the lane is in that half of the wave, of a dword for it.
Bdd lockstep_mask_bit(Lockstep *lockstep, Term mask);
Bdd lockstep_lane_in_half(Lockstep *lockstep, unsigned half);
Bdd lockstep_half_bit(Lockstep *lockstep, Term mask, unsigned half);

// A list is built at the end of `cases`, from `first` on.
void cases_add(Lockstep *lockstep, uint32_t first, Bdd guard, Term term);
void cases_add_all(Lockstep *lockstep, uint32_t first, Bdd guard, Cases from);
Cases cases_end(Lockstep *lockstep, uint32_t first, Bdd care);
// `chosen` (may be NULL if none is undefined) is as in LockstepRegister.
Term cases_term(Lockstep *lockstep, Cases cases, Bdd care, Term *chosen, unsigned width);
// Whether `a` can be `b` in those lanes.
bool cases_agree(Lockstep *lockstep, Cases a, Cases b, Bdd care);

// lockstep_choices.c

Term lockstep_open_choice(Lockstep *lockstep, unsigned width);
void lockstep_note_gap(Lockstep *lockstep, Cases cases, Bdd care, Term term);
// The target's term that equals the source's cases wherever they are defined, or NO_TERM.
Term lockstep_take_gap(Lockstep *lockstep, Cases cases, Bdd care, unsigned width);
// The target's value that the source's term is for some setting of its choices, or else that term.
Term lockstep_make_choices(Lockstep *lockstep, Term term);

// lockstep_memory.c

// For a load, a store or what orders them.
void lockstep_access(LockstepSide *side, const WaveInst *inst, Bdd guard, Memories *memory);
// Whether the source makes each load that may fault in the target.
bool lockstep_loads_are_safe(Lockstep *lockstep);
// Whether the source has each memory operand of the target, on the same access.
bool lockstep_claims_are_kept(Lockstep *lockstep);

// lockstep_walk.c

void lockstep_side_begin(LockstepSide *side, Lockstep *lockstep, const WaveProgram *program,
                         bool is_source);
void lockstep_side_clear(LockstepSide *side);
void lockstep_walk(LockstepSide *side);
// Over the edges that lead to a block, or with NO_NODE over the returns.
typedef enum { EDGES_FORWARD, EDGES_BACK } Edges;
Bdd lockstep_arrivals(LockstepSide *side, uint32_t block, Edges edges);
Cases lockstep_arriving_cases(LockstepSide *side, uint32_t block, Edges edges, Reg variable);
Memories lockstep_arriving_memory(LockstepSide *side, uint32_t block, Edges edges);

// lockstep_loops.c

// False if their loops do not pair up.
bool lockstep_loops_begin(Lockstep *lockstep);
void lockstep_enter_loop(LockstepSide *side, uint32_t cycle, Memories *memory);
// After a walk of that side.
void lockstep_close_loops(LockstepSide *side);
// Tells whether any guess had to be weakened.
bool lockstep_refine_guesses(Lockstep *lockstep);
// What the loops still differ in, or NULL.
const char *lockstep_loops_differ(Lockstep *lockstep);
void lockstep_loops_clear(Lockstep *lockstep);
