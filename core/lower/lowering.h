// The state and the helpers that the files of this folder share.
//
// A pair is surveyed first (see survey_pair()), so that both sides are lowered under the same
// decisions. Then each instruction is lowered by its Rule.
#pragma once

#include "core/llvm/inspect.h"
#include "core/lower/attributes.h"
#include "core/lower/lower.h"
#include "core/wave/builder.h"

typedef struct Lowering Lowering;
typedef struct Operation Operation;

// One element of an IR value. `object`, `undef` and `vague` are 0 where they cannot apply.
typedef struct {
    Reg value, poison, object;
    Reg undef; // one bit a byte: each use sees any bits there
    Reg vague; // it was computed from undef, so `value` is only one of the values that it may have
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
enum { ROOT_LAST_ARGUMENT = 59 }; // stands for all later ones too
#define ROOT_ARGUMENTS (((uint64_t)2 << ROOT_LAST_ARGUMENT) - 1)
#define ROOT_GLOBAL ((uint64_t)1 << 60)
#define ROOT_LOCAL ((uint64_t)1 << 61)
#define ROOT_NULL ((uint64_t)1 << 62)
#define ROOT_UNKNOWN ((uint64_t)1 << 63) // loaded, returned by a call or made from an integer

typedef struct {
    uint64_t kinds;
    LLVMValueRef only; // the one argument, global or alloca, if there is just one
} Roots;

typedef struct Local {
    LLVMValueRef handle;
    struct Local *mate; // on the other side
    uint64_t size;
    uint32_t alignment, own_alignment; // the first is shared with its mate
    bool is_heap;
    bool is_dynamic;   // in size
    bool has_lifetime; // markers
    bool mixed;        // a pointer may be based on it or on something else
    bool passed;       // an event or a callee sees it
    bool captured;     // and so may later ones
    bool own_region;
    uint8_t traffic;
    uint16_t id;
    Reg alive, dynamic_size; // variables
} Local;

enum { UNDEF_BYTES = 1 << 0, UNDEF_PARTLY = 1 << 1, UNDEF_VAGUE = 1 << 2 };

// An argument, an instruction or a constant.
typedef struct Value {
    LLVMValueRef handle;
    const char *name;
    const Shape *shape;
    const Rule *rule;
    struct Value **operands;    // of a reachable instruction: those that carry data
    struct CalleeFacts *callee; // of an opaque call
    Scalars scalars;
    Scalars variables; // of a phi
    Roots roots;
    Local *local;
    uint32_t block, operand_count;
    uint16_t flags;
    bool is_constant, has_metadata;
    uint8_t undef;      // what it may carry: UNDEF_*
    uint8_t tree_size;  // instructions to lower again for another sample; 0 if that cannot be done
    bool sample_is_new; // it has one use, which has not yet taken the sample in `scalars`
} Value;

typedef struct Block {
    LLVMBasicBlockRef handle;
    const char *name;
    Value *values; // its instructions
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
    GError **error;
    bool failed;
    Lowering *sides[2]; // the target is NULL for a function alone

    WordMap ranges;       // of range attributes
    GHashTable *claims;   // by callee; see claims.c
    GHashTable *promises; // the source's; see promise()
    WordMap addresses;    // the types of indirect calls
    struct AliasTable *aliases;
    VEC(LLVMModuleRef) scratch_modules; // of vouchers

    // What either side does.
    bool tracks_provenance, has_wild_pointers;
    uint8_t shared_traffic; // see traffic.c
    bool observes_addresses;
    bool has_placed_globals; // see is_placed_by_back_end()
    bool shares_undef;       // undef may reach memory that has no region of its own
    bool returns_undef;
    bool lends_mortal_locals;   // the target passes a callee a local that has lifetime markers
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
    Value *arguments;
    struct {
        Value **at;
        uint32_t count;
    } instructions; // of reachable blocks, each after those that dominate it
    struct {
        Block *at;
        uint32_t count;
    } blocks;
    VEC(Local *) locals;
    CycleNest *nest;
    // The roots of pointers that are kept, returned, passed to a callee, or ordered against others;
    uint64_t kept, handed_back, seen, compared;
    // and of those whose address, or whether it is null, a callee or a comparison may learn.
    uint64_t address_seen, nullness_seen;
    unsigned assumed_flags; // the fast-math flags that its attributes give all instructions
    unsigned struct_tags;   // how many !tbaa.struct it has
    bool leaks_locals;      // captures one other than by returning it
    bool has_calls, writes_memory, casts_to_constant, casts_to_pointers;

    WaveBuilder builder;
    Reg no, yes;
    const Value *current;
    unsigned resampling;
    Scalars results;       // variables
    Reg denormal_modes[4]; // see floats.c
    VEC(Reg) freed;        // variables: objects that have been freed
    Reg freed_by_callee;   // the one of those for opaque calls, if they may free
    Reg perhaps_freed;     // likewise, by a callee that writes only inaccessible memory
};

// caveats.c

const char *format_text(Pair *pair, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Fails the lowering. Handlers may go on, with any value.
void unsupported(Lowering *l, const char *format, ...) G_GNUC_PRINTF(2, 3);
// At the current instruction, or for the pair as a whole.
void caveat(Lowering *l, CaveatKind kind, RulesOut rules_out, const char *what);
void pair_caveat(Pair *pair, CaveatKind kind, RulesOut rules_out, const char *what);
// This side may be undefined in a way that is not modelled.
void doubt(Lowering *l, const char *what);
// This side promises something that is not modelled and that changes no value. A target may only
// repeat the source's promises.
void promise(Lowering *l, const char *what);
void promise_with_key(Lowering *l, const char *key, const char *what);
// A promise about one instruction, which the target may make only as often as the source.
void counted_promise(Lowering *l, const char *key, const char *what);
// A promise that passes also rely on.
void exploitable_promise(Lowering *l, const char *what);

// survey.c

void survey_function(Lowering *l);
Value *value_of(Lowering *l, LLVMValueRef handle);

static inline uint32_t block_index(const Lowering *l, const Block *block) {
    return block - l->blocks.at;
}

static inline Value *terminator_of(const Block *block) {
    return &block->values[block->count - 1];
}

// rules.c

extern const Rule integer_rules[], float_rules[], vector_rules[], pointer_rules[], memory_rules[],
    transfer_rules[], event_rules[], local_rules[], control_rules[], hint_rules[], lane_rules[],
    amdgcn_rules[], opaque_call_rule;
// NULL if it has none.
const Rule *rule_for(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode);
// By opcode, or else by name. NULL if the table has none.
const Rule *find_rule(const Rule *table, unsigned opcode, const char *intrinsic);
bool is_intrinsic(const Value *value, const char *name);

static inline bool has_property(const Value *value, unsigned properties) {
    return value->rule->properties & properties;
}

Scalars apply_rule(Lowering *l, const Value *value);
// Passes each through NAMED.
void name_scalars(Lowering *l, Scalars scalars);
Scalars new_scalars(Lowering *l, uint32_t count);
Scalars one_scalar(Lowering *l, Scalar scalar);
Scalars poison_of(Lowering *l, const Shape *shape);
// A sample of an operand, under the attributes that a call gives it.
Scalars operand(Lowering *l, const Operation *op, unsigned index);
// The same, with its undef bytes if the attributes allow them.
Scalars moved_operand(Lowering *l, const Operation *op, unsigned index);
// The same, but undefined behaviour if it is poison or undef.
Scalars defined_operand(Lowering *l, const Operation *op, unsigned index, const char *reason);
uint64_t immediate(const Operation *op, unsigned index);

// undef.c

// Whether that changed what the pair's memory may hold; if so, both sides need it again.
bool survey_undef(Lowering *l);
bool may_point_at_undef(Lowering *l, LLVMValueRef pointer);
void plan_samples(Lowering *l, Value *value);
// With its undef bytes, for what only moves it.
Scalars value_as_is(Lowering *l, LLVMValueRef handle);
// As one use sees it. `vague` tells whether another use could see something else.
Scalars value_sample(Lowering *l, LLVMValueRef handle);
// Undefined behaviour if it is poison or undef.
Scalars value_defined(Lowering *l, LLVMValueRef handle, const char *reason);
Scalar sample_bytes(Lowering *l, Scalar scalar);

// constants.c, globals.c

Scalars lower_constant(Lowering *l, Value *value);
Scalar global_address(Lowering *l, LLVMValueRef global);
// LDS that machine code places where it likes, which makes it a local there.
bool is_placed_by_back_end(const Lowering *l, LLVMValueRef global);
bool constant_holds_undef(LLVMValueRef constant);

// vouch.c

// The callee as the other side's module declares it, or NULL.
LLVMValueRef other_declaration(Lowering *l, LLVMValueRef call);
void find_vouchers(Pair *pair);

// initializes.c

bool plainly_initializes(Lowering *l, unsigned parameter);

// roots.c

void survey_roots(Lowering *l);
Roots roots_of(Lowering *l, LLVMValueRef pointer);
// The local that is the pointer's only root, or NULL.
Local *local_of(Lowering *l, LLVMValueRef pointer);
bool may_be_local(Lowering *l, LLVMValueRef pointer);
uint64_t argument_root(unsigned index);

// traffic.c

void survey_traffic(Lowering *l);

// locals.c

void pair_locals(Pair *pair);
void declare_locals(Lowering *l);
Scalar local_address(Lowering *l, const Local *local);
// Whether the pointer's object is a local outside its lifetime.
Reg is_dead_local(Lowering *l, LLVMValueRef pointer, Reg object);

// signature.c

void plan_arguments(Pair *pair);
Scalar read_input(Lowering *l, WaveInput wanted);
void lower_arguments(Lowering *l);
Scalars lower_return(Lowering *l, const Operation *op);

// contract.c

void compare_signatures(Pair *pair);
// The attributes of any of the arguments among the roots.
AttributeFlags promised_of_roots(const Lowering *l, uint64_t roots);
// The same, with ATTR_NO_READ and ATTR_NO_WRITE where memory(...) may rule that out.
AttributeFlags forbidden_through(const Lowering *l, uint64_t roots);
// A tail call touches neither the caller's allocas nor its byval arguments.
void check_tail_argument(Lowering *l, LLVMValueRef call, unsigned index);
void check_captures(Lowering *l, unsigned parameter);
// These two check the function's attributes against the current instruction.
void check_event(Lowering *l);
void check_ordered_access(Lowering *l, bool is_volatile, LLVMAtomicOrdering ordering);

// constraints.c

Range range_of(Lowering *l, LLVMAttributeRef attribute, LLVMTypeRef type);
// The poison and undefined behaviour that attributes add to settled scalars. `handle` is the value.
void constrain(Lowering *l, LLVMValueRef handle, Scalars scalars, const Attributes *attributes);
// The same for a result, by its call's attributes and its metadata.
void constrain_result(Lowering *l, const Value *value, Scalars scalars);
// Notes what an instruction's other metadata promises.
void check_metadata(Lowering *l, LLVMValueRef instruction);
// A sample of the value as a callee or the caller gets it.
Scalars value_passed(Lowering *l, LLVMValueRef handle, const Attributes *attributes);

// floats.c

enum { CLASS_NAN = 3, CLASS_INFINITE = 516, CLASS_ZERO = 96, CLASS_SUBNORMAL = 144 };
Reg is_in_classes(Lowering *l, Scalar a, unsigned classes);
Reg compare_floats(Lowering *l, LLVMRealPredicate predicate, Scalar a, Scalar b);
// What nnan, ninf and nsz make of a phi's, a select's or a call's result.
Scalar apply_value_flags(Lowering *l, unsigned flags, Scalar scalar);

// integers.c

Reg compare_integers(Lowering *l, LLVMIntPredicate predicate, Reg a, Reg b);
Scalar absolute_value(Lowering *l, Scalar a, Reg least_is_poison);
Reg swap_bytes(Lowering *l, Reg value);
// `primitive` combines them; if it is ULT or SLT, the lesser is taken, or with `greater` the other.
Reg combine_integers(Lowering *l, WaveOp primitive, bool greater, Reg a, Reg b);

// vectors.c

Scalar select_scalar(Lowering *l, Reg condition, Scalar if_true, Scalar if_false);
// The same bits, cut into scalars of another shape.
Scalars regroup(Lowering *l, Scalars from, const Shape *shape);

// pointers.c

Reg flat_address(Lowering *l, Scalar pointer);
// The object itself, or for a wild pointer the one at the flat address.
Reg resolve_object(Lowering *l, LLVMValueRef pointer, Reg object, Reg address);
Reg object_size(Lowering *l, LLVMValueRef pointer, Reg object);
// Whether `bytes` (64 bits) from the flat address do not all lie in the object.
Reg is_outside(Lowering *l, LLVMValueRef pointer, Reg object, Reg address, Reg bytes);
Reg is_not_dereferenceable(Lowering *l, LLVMValueRef handle, Scalar pointer, Reg bytes);
// Of a flat address.
Reg is_in_aperture(Lowering *l, Reg address, WaveSpace space);
Reg is_local_object(Lowering *l, LLVMValueRef pointer, Reg object);
Reg is_misaligned(Lowering *l, LLVMValueRef pointer, Reg address, uint64_t alignment);
Reg compare_pointers(Lowering *l, const Operation *op, const Scalar *in);
// Under null_pointer_is_valid, sends a pointer of no object to one that stands for what is at null.
void redirect_null(Lowering *l, Reg *object, Reg *address);
// Whether it may be based on a null at which there may be memory.
bool is_valid_null(Lowering *l, LLVMValueRef pointer);

// calls.c

// A function of the operands that has no model.
Reg hidden_function(Lowering *l, const char *name, WaveType type, const Scalar *in, unsigned count);
// An event that both sides must share for a proof, and that gives no witness.
WaveCall hidden_event(Lowering *l, const char *name);
void pass_argument(Lowering *l, WaveCall *call, Scalar scalar);
void emit_call(Lowering *l, const WaveCall *call);
// Emits the call, with results of that shape.
Scalars finish_call(Lowering *l, WaveCall *call, const Shape *shape);

// heap.c

enum { ALLOCATION_THROWS = 1 }; // as a rule's detail
void survey_heap(Pair *pair);
Reg is_freed(Lowering *l, LLVMValueRef pointer, Reg object);
// These start as OBJECT_NONE; the second is one of `freed`.
Reg object_variable(Lowering *l);
Reg new_freed_variable(Lowering *l);
Scalars lower_malloc(Lowering *l, const Operation *op);
Scalars lower_calloc(Lowering *l, const Operation *op);
Scalars lower_realloc(Lowering *l, const Operation *op);
Scalars lower_free(Lowering *l, const Operation *op);
// At a return: the contents of allocations that outlive the function.
void show_heap_to_caller(Lowering *l);

// libc.c

// Whether nothing forbids taking the callee for the library function of its name.
bool may_be_builtin(const Lowering *l, LLVMValueRef call);
// NULL if the call is not of a library function that has a model.
const Rule *library_rule(const Lowering *l, LLVMValueRef call);

// amdgcn.c

// What !reqd_work_group_size says, or else 0.
uint64_t required_group_size(Lowering *l, unsigned dimension);
// A group that is smaller than a wave fills only its first lanes.
void exclude_missing_lanes(Lowering *l);
// Whether an "amdgpu-" attribute is a mere hint, or the function plainly keeps it.
bool amdgpu_attribute_holds(Lowering *l, const char *key);

// hints.c

// Only what the attributes of its operands make undefined.
Scalars no_result(Lowering *l, const Operation *op);
// Or NULL. Any other bundle is unsupported, except an assumption's.
LLVMValueRef convergence_token(Lowering *l, LLVMValueRef call);

// alias.c

unsigned alias_class_of(Lowering *l, LLVMValueRef instruction);

// control.c

void lower_blocks(Lowering *l);

// Control flow within one instruction. Each `begin` leaves the builder in the body.
typedef struct {
    Reg counter; // variable
    Reg done;    // its value in the body and after the loop
    uint32_t head, exit;
} CountedLoop;

// `count` has 64 bits.
CountedLoop begin_loop(Lowering *l, Reg count);
void end_loop(Lowering *l, const CountedLoop *loop);
// Returns the block to give to end_if().
uint32_t begin_if(Lowering *l, Reg condition);
void end_if(Lowering *l, uint32_t after);

// convergence.c

void decide_convergence(Pair *pair);

// same.c

// Whether two globals, of either module, are declared and initialized alike.
bool same_global(LLVMValueRef a, LLVMValueRef b);
bool same_type(LLVMTypeRef a, LLVMTypeRef b);
// These two take functions.
bool same_layout(LLVMValueRef a, LLVMValueRef b);
bool same_attributes(LLVMValueRef a, LLVMValueRef b);
