// A function and its pair as the lowering knows them. The analyses fill these in first, so that
// both sides are lowered under the same decisions. Then each instruction is lowered by its Rule.
#pragma once

#include "core/llvm/inspect.h"
#include "core/lower/ir/table.h"
#include "core/lower/lower.h"
#include "core/wave/builder.h"

typedef struct Lowering Lowering;
typedef struct Operation Operation;

// One element of an IR value. `object`, `undef` and `undef-derived` are 0 where they cannot apply.
typedef struct {
    Reg value, poison, object;
    Reg undef;      // one bit a byte: each use sees any bits there
    Reg from_undef; // it was computed from undef, so `value` is only one of the values that it may
                    // have
    WaveType type;
    bool partly_undef; // `undef` may be neither 0 nor all ones
} Scalar;

typedef struct {
    Scalar *at;
    uint32_t count;
} Scalars;

enum {
    RULE_MOVES = 1 << 0,      // it only moves its operands' bits, so undef stays undef
    RULE_REPEATABLE = 1 << 1, // no effect and no freedom: it can be lowered again at a use
    RULE_SETTLES = 1 << 2,    // its result never depends on undef
    RULE_CONVERGENT = 1 << 3,
    RULE_STEERS = 1 << 4, // it annotates control flow
    RULE_ALLOCATES = 1 << 5,
    RULE_FREES = 1 << 6,
    RULE_GIVES_FIRST = 1 << 7, // its result is its first operand
    RULE_LOADS = 1 << 8,       // through its first operand
    RULE_STORES = 1 << 9,      // its first operand, through its second
    RULE_FILLS = 1 << 10,      // memory at its first operand, with its second
    RULE_COPIES = 1 << 11,     // memory to its first operand, from its second
    RULE_MARKS_LIFETIME = 1 << 12,
    RULE_COMPARES = 1 << 13, // memory at its first two operands
    RULE_OPAQUE = 1 << 14,   // it is known by its attributes
};

// The meaning of an opcode or an intrinsic. `each` gives one element from one element of each
// operand, and their poison is added to it; `whole` does everything itself.
typedef struct {
    unsigned opcode;       // LLVMOpcode, or 0 for an intrinsic
    const char *intrinsic; // without "llvm." and its types
    Scalar (*each)(Lowering *l, const Operation *op, const Scalar *in);
    Scalars (*whole)(Lowering *l, const Operation *op);
    WaveOp primitive;
    unsigned detail; // whatever the handler makes of it
    unsigned properties;
} Rule;

static inline bool is_call(const Rule *rule) {
    return rule->intrinsic || rule->opcode == LLVMCall;
}

struct Operation {
    LLVMValueRef handle; // an instruction or a constant expression
    const Rule *rule;
    const Shape *shape; // of the result
    unsigned flags;
    // For `each`: the type to give, and which field it is of a result that is a struct.
    WaveType type;
    unsigned field;
};

// What a pointer may be based on: bit i for argument i, or these.
enum { UNDERLYING_LAST_ARGUMENT = 59 }; // stands for all later ones too
#define UNDERLYING_ARGUMENTS (((uint64_t)2 << UNDERLYING_LAST_ARGUMENT) - 1)
#define UNDERLYING_GLOBAL ((uint64_t)1 << 60)
#define UNDERLYING_LOCAL ((uint64_t)1 << 61)
#define UNDERLYING_NULL ((uint64_t)1 << 62)
#define UNDERLYING_UNKNOWN ((uint64_t)1 << 63) // loaded, returned by a call or made from an integer

typedef struct {
    uint64_t kinds;
    LLVMValueRef only; // the one argument, global or alloca, if there is just one
} UnderlyingObjects;

typedef struct Local {
    LLVMValueRef handle;
    struct Local *mate; // on the other side
    uint64_t size;
    uint32_t alignment, own_alignment; // the first is shared with its mate
    bool is_heap;
    bool is_dynamic;           // in size
    bool is_resized;           // its mate has another size
    bool has_lifetime;         // markers
    bool mixed;                // a pointer may be based on it or on something else
    bool passed;               // an event or a callee sees it
    bool captured;             // and so may later ones
    bool is_captured_unsurely; // by something else than a callee that is free to keep it
    bool may_be_popped;        // by llvm.stackrestore
    bool own_region, holds_from_undef;
    uint8_t memory_accesses;
    uint16_t id;
    Reg alive, allocated, escaped, dynamic_size; // variables; 0 where they never change
} Local;

// How an instruction uses a pointer.
enum {
    USE_PASSES = 1 << 0, // to a callee or an event
    USE_KEEPS = 1 << 1,  // where it can be found later
    USE_RETURNS = 1 << 2,
    USE_COMPARES = 1 << 3, // its address with another object's
    USE_SHOWS_ADDRESS = 1 << 4,
    USE_SHOWS_NULLNESS = 1 << 5,
};

enum { UNDEF_BYTES = 1 << 0, UNDEF_PARTLY = 1 << 1, UNDEF_FROM_UNDEF = 1 << 2 };

// An argument, an instruction or a constant.
typedef struct IrValue {
    LLVMValueRef handle;
    const char *name;
    const Shape *shape;
    const Rule *rule;
    struct IrValue **operands;  // of a reachable instruction: those that carry data
    struct CalleeFacts *callee; // of an opaque call
    Scalars scalars;
    Scalars variables; // of a phi
    UnderlyingObjects underlying;
    Local *local;
    uint32_t block, operand_count;
    uint16_t flags;
    bool is_constant, has_metadata;
    bool is_event;      // it is lowered to one, and to nothing else that is
    uint8_t undef;      // what it may carry: UNDEF_*
    uint8_t tree_size;  // instructions to lower again for another sample; 0 if that cannot be done
    bool sample_is_new; // it has one use, which has not yet taken the sample in `scalars`
} IrValue;

typedef struct Block {
    LLVMBasicBlockRef handle;
    const char *name;
    IrValue *values; // its instructions
    uint32_t count;
    struct Block **successors;
    uint32_t successor_count;
    uint32_t wave_block;
} Block;

typedef enum { SOURCE, TARGET } Side;

// `l` is each side's Lowering in turn.
#define EACH_SIDE(l, pair)                                                                         \
    for (Lowering *l = (pair)->sides[SOURCE]; l;                                                   \
         l = l->side == SOURCE ? (pair)->sides[TARGET] : NULL)

typedef struct {
    WaveInterface *interface;
    LowerOptions options;
    Arena arena;
    Layout layout;
    // The rules lie in later folders. The first gives NULL for an instruction that has none.
    const Rule *(*rule_for)(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode);
    const Rule *opaque_call;
    GError **error;
    bool failed;
    Lowering *sides[2]; // the target is NULL for a function alone

    WordMap ranges;     // of range attributes
    GHashTable *claims; // by callee; see claims.c
    WordMap addresses;  // the types of indirect calls
    struct AliasTable *aliases;
    VEC(LLVMModuleRef) scratch_modules; // of summaries
    VEC(const char *) type_infos;       // of the landing pads so far, by name

    // What either side does.
    bool tracks_provenance, has_wild_pointers;
    uint8_t shared_accesses; // see provenance.c
    bool observes_addresses;
    bool has_placed_globals; // see is_placed_by_back_end()
    bool shares_undef;       // undef may reach memory that has no region of its own
    bool shares_from_undef;  // and so may what was computed from undef
    bool returns_undef;
    unsigned first_space; // of the accesses lowered so far, plus one
    bool mixes_spaces, accesses_unknown;
    bool lanes_meet;          // at a convergent operation
    bool lends_mortal_locals; // the target lets a callee reach a local whose size or life may vary
    uint32_t **argument_inputs; // of each scalar of each argument
    uint64_t own_objects;       // the arguments that have an object to themselves
} Pair;

struct Lowering {
    Pair *pair;
    Layout *layout;
    Side side;
    LLVMValueRef function;
    AttributeFlags attributes;
    Attributes *parameters, returned;
    unsigned parameter_count;

    WordMap values, blocks_by_handle;
    IrValue *arguments;
    struct {
        IrValue **at;
        uint32_t count;
    } instructions; // of reachable blocks, each after those that dominate it
    struct {
        Block *at;
        uint32_t count;
    } blocks;
    VEC(Local *) locals;
    CycleNest *nest;
    // The underlying objects of pointers that are kept, returned, passed to a callee, or ordered
    // against others.
    uint64_t kept, handed_back, seen, compared;
    unsigned assumed_flags; // the fast-math flags that its attributes give all instructions
    bool leaks_locals;      // captures one other than by returning it
    bool has_calls, writes_memory, casts_to_constant, casts_to_pointers;
    bool casts_arguments_back; // see argument_cast_back()
    bool has_tail_calls, synchronizes, restores_stack;

    WaveBuilder builder;
    Reg no, yes;
    const IrValue *current;
    unsigned resampling;
    // See whole_wave.c: the lane that an instruction is being lowered for, plus one, or else 0; and
    // the columns that are known in one block.
    unsigned whole_wave_lane;
    uint32_t whole_wave_block;
    WordMap whole_wave_columns;
    Scalars results;                     // variables
    WordMap distinct_nodes;              // their numbers, from 1
    struct ParallelLoop *parallel_loops; // one for each cycle, or NULL
    Reg denormal_modes[4];               // see floats.c
    VEC(Reg) freed;                      // variables: objects that have been freed
    Reg unwinds; // from a caught call until the instruction that asks; else 0
    Scalar thrown;
    Reg freed_by_callee; // the one of those for opaque calls, if they may free
    Reg perhaps_freed;   // likewise, where LangRef leaves open whether they can
};

static inline uint32_t block_index(const Lowering *l, const Block *block) {
    return block - l->blocks.at;
}

static inline IrValue *terminator_of(const Block *block) {
    return &block->values[block->count - 1];
}

static inline bool has_property(const IrValue *value, unsigned properties) {
    return value->rule->properties & properties;
}

static inline bool is_opaque_call(const IrValue *value) {
    return value->rule->opcode == LLVMCall && has_property(value, RULE_OPAQUE);
}

static inline bool is_intrinsic(const IrValue *value, const char *name) {
    return g_strcmp0(value->rule->intrinsic, name) == 0;
}

static inline bool is_mortal(const Local *local) {
    return local->has_lifetime || local->is_heap || local->is_dynamic || local->may_be_popped;
}

// The function attributes among those that only the target has. What the source has too holds of
// every event of the target, since the source makes the same one.
static inline AttributeFlags gains_attribute(const Lowering *l, AttributeFlags among) {
    return l->attributes & ~l->pair->sides[SOURCE]->attributes & among;
}

// The cycle whose back edge that successor is, or NO_CYCLE.
static inline uint32_t cycle_repeated_by(const Lowering *l, const Block *block,
                                         unsigned successor) {
    uint32_t cycle = cycle_headed_by(l->nest, block_index(l, block->successors[successor]));
    return cycle != NO_CYCLE && cycle_contains(l->nest, cycle, block_index(l, block)) ? cycle
                                                                                      : NO_CYCLE;
}
