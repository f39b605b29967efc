// The state of one program's generation, shared by the files of this folder.
//
// Code is printed as it is drawn. Every expression and statement draws from a stream of its own, so
// replaying a stream prints the same code again; that is how twins and echoes are made.
// C leaves the order of arguments open, so no call may have two arguments that draw.
#pragma once

#include "core/support/rng.h"
#include "core/support/vec.h"
#include "fuzz/gen/generate.h"

// clang-format off
typedef enum {
    I1, I8, I16, I32, I64, I5, I24, I48, I128,
    F16, F32, F64,
    V2I1, V4I1, V2I8, V4I8, V2I16, V4I16, V2I32, V4I32, V2I64, V2F16, V2F32,
    PAIR, ARRAY,
    PTR, PTR_GLOBAL, PTR_LDS, PTR_PRIVATE,
    VOID,
} Type;
// clang-format on

typedef enum {
    KIND_BOOL = 1 << 0,
    KIND_INT = 1 << 1,
    KIND_FLOAT = 1 << 2,
    KIND_BOOLS = 1 << 3,
    KIND_INTS = 1 << 4,
    KIND_FLOATS = 1 << 5,
    KIND_AGGREGATE = 1 << 6,
    KIND_POINTER = 1 << 7,
    KINDS_INT = KIND_INT | KIND_INTS,
    KINDS_FLOAT = KIND_FLOAT | KIND_FLOATS,
    KINDS_BOOL = KIND_BOOL | KIND_BOOLS,
    KINDS_VECTOR = KIND_BOOLS | KIND_INTS | KIND_FLOATS,
    KINDS_ANY = 0xff,
} Kind;

typedef struct {
    const char *text, *suffix;
    Kind kind;
    unsigned bits; // of an element
    unsigned count;
    Type element;
    Feature needs;
} TypeInfo;

extern const TypeInfo TYPES[VOID + 1];

// Values form a tree through `previous`; a path to its root lists values that dominate a point.
typedef struct GenValue {
    const char *text;
    Type type;
    bool divergent, maybe_undef; // estimates, to steer by
    unsigned first_use;          // a place in the body, or 0
    bool readonly;               // of a pointer, as are the next two
    unsigned room, alignment;    // bytes known to be there
    // Of a binary operator, an extension or an address: how it was computed.
    const char *opcode;
    const struct GenValue *left, *right;
    Type stride;
    const struct GenValue *previous;
    unsigned depth;
} GenValue;

// Slots hold what a source language would call variables: first the program's own, then a state
// machine's state, then a counter for each loop depth.
enum {
    MAX_VARIABLES = 4,
    MAX_LOOP_DEPTH = 3,
    STATE_SLOT = MAX_VARIABLES,
    FIRST_COUNTER_SLOT,
    SLOT_COUNT = FIRST_COUNTER_SLOT + MAX_LOOP_DEPTH,
};

typedef struct {
    const GenValue *pool;
    const GenValue *slots[SLOT_COUNT]; // NULL where unset
} Scope;

// What it takes to print an expression, or a statement (VOID), again.
typedef struct {
    Rng stream;
    const GenValue *pool;
    Type type;
    unsigned size, older_recipes, place;
} Recipe;

// What the expression being drawn may read.
typedef struct {
    bool uniform, defined;
    const GenValue *invariant_pool; // if not NULL, only this pool and no variable
} Restriction;

enum { MAX_RULES = 40, PALETTE = 4 };

enum { ARRAY_COUNT = 3, ARRAY_BYTES = 512, MOST_PARAMETERS = 48 };
// The parts of a lane's spare memory.
enum {
    OBSERVED_AT = 0,
    BUFFERED_AT = 256,
    LIVE_AT = 512,
    ARRAYS_AT = 1024,
    SPARE_BYTES = ARRAYS_AT + ARRAY_COUNT * ARRAY_BYTES
};

// One that is kept from the entry to every return. Its type need not be a Type.
typedef struct {
    const GenValue *value;
    const char *type;
    unsigned words;
} LiveValue;

typedef struct {
    const char *convention, *name;
    Type result, parameters[MOST_PARAMETERS];
    unsigned count;
    bool takes_copy; // its pointer parameter is byval
    bool recurs;     // as deep as its first parameter says
} Signature;

typedef struct Flow Flow;

typedef struct {
    Rng stream, twists;
    unsigned twist_percent; // of details that a replay changes
    Entry entry;

    // This program's mix.
    uint32_t features, stressed, topics;
    unsigned flag_percent, attribute_percent, constant_percent, compound_percent;
    unsigned expression_depth;
    uint8_t expression_weights[MAX_RULES], statement_weights[MAX_RULES];
    Type types[PALETTE];
    uint64_t constants[PALETTE];
    uint32_t operators[PALETTE];

    unsigned variable_count;
    bool uniform_variables[MAX_VARIABLES];
    Type result;
    const GenValue *workitem;      // or NULL
    const char *group_size;        // the metadata of a kernel that fixes it, or NULL
    const GenValue *lane, *output; // on amdgcn; the output is the lane's own memory

    const GenValue *lds; // the lane's own part, or NULL
    Processor processor;
    unsigned llvm_version;

    // Only where a topic needs them.
    unsigned group_items; // of a kernel, whose work-items then have all of `lane` to themselves
    const GenValue *spare_base, *spare; // a buffer, and the lane's SPARE_BYTES of it
    unsigned observed;                  // how many values have been stored there
    const GenValue *arrays[ARRAY_COUNT];
    const GenValue *resource, *fat_pointer;
    VEC(LiveValue) live;
    const Signature *callee;
    Signature signature;
    const char *attributes; // of the function

    Scope scope;
    Restriction restriction;
    Flow *flow;
    VEC(Recipe) recipes;
    unsigned replayed_place;  // during a replay, where the original began; else UINT_MAX
    unsigned visible_recipes; // during a replay; else UINT_MAX

    GString *allocas; // for the entry block, wherever they are drawn
    GString *body, *declarations, *scratch;
    GStringChunk *strings;
    GPtrArray *values;
    unsigned next_name;
    bool convergent;
} Generator;

static inline bool gen_has(const Generator *g, uint32_t features) {
    return (g->features & features) == features;
}

static inline bool gen_has_topic(const Generator *g, uint32_t any_of) {
    return g->topics & any_of;
}

static inline bool gen_is_gpu(const Generator *g) {
    return g->entry >= ENTRY_WAVE;
}

static inline unsigned gen_below(Generator *g, unsigned bound) {
    return rng_below(&g->stream, bound);
}

static inline bool gen_chance(Generator *g, unsigned percent) {
    return rng_percent(&g->stream, percent);
}

#define GEN_PICK(g, array) ((array)[gen_detail(g, G_N_ELEMENTS(array))])

// draw.c: choices, types, constants and operands.

// Choices that a replay may change.
unsigned gen_detail(Generator *g, unsigned bound);
bool gen_detail_chance(Generator *g, unsigned percent);
// `text` as often as this program has flags, else "".
const char *gen_flag(Generator *g, const char *text);
bool gen_wants_attribute(Generator *g);
// An index, or `count` if all weights are 0.
unsigned gen_weighted(Generator *g, const unsigned *weights, unsigned count);
void gen_draw_palettes(Generator *g);
// One of this program's types that is of these kinds, or else i32.
Type gen_type(Generator *g, unsigned kinds);
// The scalar or vector of `count` such elements, or VOID.
Type type_shaped(Type element, unsigned count);
unsigned type_bytes(Type type);
const GenValue *gen_integer(Generator *g, Type type, int64_t number);
const GenValue *gen_constant(Generator *g, Type type);
const GenValue *gen_undef(Generator *g, Type type);
// A value in scope that the restriction allows, or NULL.
const GenValue *gen_existing(Generator *g, Type type);
bool gen_may_read(const Generator *g, const GenValue *value);
// A value in scope that `opcode` computed, or any binary operator if that is NULL; or NULL.
const GenValue *gen_computed(Generator *g, Type type, const char *opcode);
const GenValue *pool_common(const GenValue *first, const GenValue *second);
// A recipe of this type whose operands are in scope, or NULL.
const Recipe *gen_find_recipe(Generator *g, Type type);
typedef const GenValue *Producer(Generator *g, Type type, unsigned size);
// Runs `produce` on a stream of its own, and keeps the recipe.
const GenValue *gen_record(Generator *g, Producer *produce, Type type, unsigned size);
const GenValue *gen_replay(Generator *g, Producer *produce, Recipe recipe);
unsigned gen_twist_percent(Generator *g);

// print.c. Formats take $v (a value), $t (with its type), $T (a Type), $m (a Type as an intrinsic's
// suffix), $s (a string) and $d (an int).

const char *gen_format(Generator *g, const char *format, ...);
void gen_line(Generator *g, const char *format, ...);
// Prints an instruction, and adds its result to the pool.
GenValue *gen_emit(Generator *g, Type type, const char *format, ...);
GenValue *gen_new_value(Generator *g, Type type, const char *text);
GenValue *gen_add_to_pool(Generator *g, GenValue *value);
void gen_declare(Generator *g, const char *line);
typedef struct {
    const char *name;
    Type result;
    const GenValue *arguments[6]; // up to the first NULL
    const char *attributes;       // of the declaration, or NULL
    bool plain;                   // no attributes at the call
} Call;
// NULL if the result is VOID.
GenValue *gen_call(Generator *g, Call call);

// expression.c

void gen_draw_expression_weights(Generator *g);
// Takes away the weights of the rules that access memory, call, or rest on earlier expressions.
void gen_forbid_memory(Generator *g);
// A value that exists, a constant, or an expression of at most this depth.
const GenValue *gen_operand(Generator *g, Type type, unsigned depth);
// The same, but a constant only as a last resort.
const GenValue *gen_variable_operand(Generator *g, Type type, unsigned depth);
const GenValue *gen_expression(Generator *g, Type type, unsigned depth);
// One that depends on no undef.
const GenValue *gen_defined_operand(Generator *g, Type type, unsigned depth);
const GenValue *gen_condition(Generator *g);
// An i32 from 0 to `mask`.
const GenValue *gen_small(Generator *g, unsigned mask);
// Some function of `value`, which must not be a pointer unless `type` is an integer.
const GenValue *gen_convert(Generator *g, const GenValue *value, Type type);

// The rules of the other files. Each may return NULL before it has printed anything.
Producer gen_binary, gen_shift, gen_divide, gen_resize, gen_compare, gen_logic, gen_intrinsic,
    gen_overflow, gen_bit_field, gen_bytes, gen_wide_multiply, gen_carry, gen_clamp, gen_regroup,
    gen_range_test;                                                                // integer.c
Producer gen_load, gen_pointer, gen_pointer_compare;                               // memory.c
Producer gen_float_binary, gen_float_intrinsic, gen_float_compare, gen_float_cast; // float.c
Producer gen_extract, gen_insert, gen_shuffle, gen_vector_reduce;                  // vector.c
Producer gen_gpu_math;                                                             // gpu_math.c
Producer gen_dpp;                                                                  // lanes.c
Producer gen_buffer_load;                                                          // buffers.c
Producer gen_callee_result;                                                        // callees.c
Producer gen_cross_lane, gen_workitem;                                             // wave.c
const GenValue *gen_insert_into(Generator *g, const GenValue *whole, const GenValue *element);
const GenValue *gen_resize_to(Generator *g, const GenValue *value, Type type, bool is_signed);

// memory.c

void gen_memory_objects(Generator *g);
void gen_store(Generator *g);
void gen_copy(Generator *g);
// Stores it in a place of its own in the lane's spare memory.
void gen_observe(Generator *g, const GenValue *value);

// ordering.c

const char *gen_scope(Generator *g);
// On an i32, at `pointer` with its type. Gives the old value, or whether it succeeded.
GenValue *gen_compare_exchange(Generator *g, const char *pointer, const GenValue *value);
void gen_ordered(Generator *g);
void gen_barrier(Generator *g);

// For where all work-items run together: group.c, lanes.c, matrices.c

void gen_exchange(Generator *g);
void gen_whole_wave(Generator *g);
void gen_matrix_product(Generator *g);

// buffers.c

void gen_buffer_resource(Generator *g);
void gen_buffer_store(Generator *g);

// callees.c

void gen_draw_signature(Generator *g);
void gen_recursive_call(Generator *g);

// pressure.c

void gen_hold_values(Generator *g);
void gen_use_held_values(Generator *g);

// adjacent.c

void gen_adjacent_statements(Generator *g);
// An expression of the values that the pool has gained since `older`, and perhaps of those before.
const GenValue *gen_element_function(Generator *g, Type type, const GenValue *older);
Type gen_element_type(Generator *g);

// control.c

void gen_draw_statement_weights(Generator *g);
void gen_body(Generator *g, unsigned size);

// generate.c

void gen_return(Generator *g);
