// A hash-consed graph of terms. Its constructors normalise, so equal values are often one term.
#pragma once

#include "core/wave/program.h"

typedef uint32_t Term; // operands have lower numbers than their users

enum { NO_TERM, TERM_FALSE, TERM_TRUE };

// A term's operator is a pure WaveOp or one of these.
enum {
    TERM_CONSTANT = OP_COUNT,
    TERM_ANY,   // the bits of poison: zero, but a merge may put anything in its place
    TERM_APPLY, // the function `imm` of its operands; a variable if it has none
    // A value that depends on the other lanes' operands too, so that equal operands in one lane say
    // nothing. imm tells the operation and the loop; the first operand is the guard.
    TERM_ACROSS,
    TERM_LOAD, // memory, object, address; imm is an Access
    // States, of width 0. OP_SELECT merges them too.
    TERM_STATE,       // an unknown memory or trace; imm is its function
    TERM_STORE,       // memory, object, address, value; imm is an Access
    TERM_HAVOC,       // memory, event number, objects passed; imm is a WaveReach and HAVOC_* flags
    TERM_FORGET,      // memory; imm is the object
    TERM_LOOP_MEMORY, // memory at the loop's entry, a TERM_STATE; imm is the loop
    TERM_EVENT,       // trace, memory planes, arguments; imm is the call's shape
};

enum {
    HAVOC_REACH = 0xff,
    HAVOC_SYNCHRONIZES = 1 << 8,
    HAVOC_PRIVATE = 1 << 9, // not a call: it gives a lane its own contents at every private address
};

enum {
    TERM_UNIFORM = 1 << 0,   // the same in all lanes
    TERM_HAS_UNDEF = 1 << 1, // depends on a choice that the target makes anew at each use
    TERM_IN_SOURCE = 1 << 2, // the source uses it
    TERM_NAMED = 1 << 3,     // a value of an original program
    TERM_NAMED_POISON = 1 << 4,
    TERM_IN_TARGET = 1 << 5,
};

typedef struct {
    Bits zeros, ones; // the bits that are known; `ones` is a constant's value
    uint64_t support; // a Bloom filter of the variables below it
    uint32_t imm, first, next_in_bucket;
    uint16_t op, count;
    uint16_t scope; // the last loop, from 1, whose state it depends on
    uint8_t width, flags;
    Term core; // see term_float_core(), or NO_TERM until asked
    // The sum, difference or product that first gave this normal form, if it is not that itself.
    uint8_t written_op;
    Term written[2];
} TermNode;

typedef enum {
    FUNCTION_INPUT,         // key: lane << 32 | wave_input_imm()
    FUNCTION_FRESH,         // anything at all
    FUNCTION_SOURCE_CHOICE, // the source may pick it
    FUNCTION_LOOP,          // state at the top of some trip
    FUNCTION_BASE,          // object
    FUNCTION_SIZE,          // object
    FUNCTION_READONLY,      // object
    FUNCTION_OBJECT_AT,     // address
    FUNCTION_CELL,          // object, address; key: state << 8 | plane, state 0 the initial memory
    FUNCTION_EVENT_CELL,    // event, object, address; key: plane
    FUNCTION_EVENT_WRITES,  // event, object, address
    FUNCTION_EVENT_RESULT,  // event; key: wave_input_imm(result, part)
    FUNCTION_EVENT_HALTS,   // event
    FUNCTION_LOOP_WRITES,   // object, address: earlier trips stored there; key: the loop
    FUNCTION_CALL,          // arguments and states; key: a hash of callee, signature and result
} FunctionKind;

typedef struct {
    FunctionKind kind;
    WaveType type;
    uint64_t key;
    Term natural; // of a choice: the value that samples give it, and that a source tries first
    bool is_rare; // a flag that samples leave clear
    uint8_t flags;
    uint16_t scope;
    Bits zeros, ones;
} Function;

typedef struct TermGraph TermGraph;

// Gives the value of a function at constant operands, if it is known.
typedef bool TermOracle(void *context, const Function *function, const Bits *operands, Bits *value);
// Told of each rewrite, for tests.
typedef void RuleObserver(void *context, unsigned rule, PureOp pure, const Term *operands,
                          Term result);

typedef struct {
    uint32_t imm;
    uint16_t op, width;
    Term operands[3], result;
} Rewrite;

struct TermGraph {
    const WaveInterface *interface;
    VEC(TermNode) nodes;
    VEC(Term) operands;
    VEC(Function) functions;
    GHashTable *function_indices;
    Term *buckets;
    uint32_t bucket_count;
    Rewrite *rewrites; // a cache, which keeps recursive rules from going exponential
    uint64_t fresh_count;
    TermOracle *oracle;
    RuleObserver *rule_observer;
    void *context;
};

typedef IndexVec TermVec;

TermGraph *term_graph_new(const WaveInterface *interface);
void term_graph_free(TermGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TermGraph, term_graph_free)

// Pointers to nodes and operands are good until the next term is made.
static inline TermNode *term_node(const TermGraph *graph, Term term) {
    return &graph->nodes.at[term];
}

static inline unsigned term_op(const TermGraph *graph, Term term) {
    return graph->nodes.at[term].op;
}

static inline unsigned term_width(const TermGraph *graph, Term term) {
    return graph->nodes.at[term].width;
}

static inline Term term_operand(const TermGraph *graph, Term term, unsigned index) {
    const TermNode *node = term_node(graph, term);
    return index < node->count ? graph->operands.at[node->first + index] : NO_TERM;
}

static inline bool term_has_flags(const TermGraph *graph, Term term, unsigned flags) {
    return (term_node(graph, term)->flags & flags) == flags;
}

static inline bool term_is_constant(const TermGraph *graph, Term term) {
    return term_op(graph, term) == TERM_CONSTANT;
}

static inline Bits term_value(const TermGraph *graph, Term constant) {
    return term_node(graph, constant)->ones;
}

static inline bool term_equals(const TermGraph *graph, Term term, Bits value) {
    return term_is_constant(graph, term) && term_value(graph, term) == value;
}

// The function of an application, or NULL.
static inline const Function *term_function(const TermGraph *graph, Term term) {
    const TermNode *node = term_node(graph, term);
    return node->op == TERM_APPLY ? &graph->functions.at[node->imm] : NULL;
}

Term term_constant(TermGraph *graph, unsigned width, Bits value);
Term term_any(TermGraph *graph, unsigned width);
// Exactly this node, with no rewriting.
Term term_raw(TermGraph *graph, unsigned op, unsigned width, uint32_t imm, const Term *operands,
              unsigned count);
// A pure primitive, normalised. Unused operands are NO_TERM.
Term term_make(TermGraph *graph, WaveOp op, unsigned width, uint32_t imm, Term a, Term b, Term c);

// The same kind, key and width always give the same function.
uint32_t term_declare(TermGraph *graph, Function function);
Term term_apply(TermGraph *graph, Function function, const Term *operands, unsigned count);
// A variable that is no other. Its key is assigned here.
Term term_fresh(TermGraph *graph, Function function);

Term term_binary(TermGraph *graph, WaveOp op, Term a, Term b);
Term term_with(TermGraph *graph, WaveOp op, Term a, Bits b);
Term term_not(TermGraph *graph, Term a);
Term term_and(TermGraph *graph, Term a, Term b);
Term term_or(TermGraph *graph, Term a, Term b);
Term term_eq(TermGraph *graph, Term a, Term b);
Term term_implies(TermGraph *graph, Term premise, Term conclusion);
Term term_select(TermGraph *graph, Term condition, Term if_true, Term if_false);
Term term_extract(TermGraph *graph, Term a, unsigned low, unsigned width);
Term term_concat(TermGraph *graph, Term high, Term low);
Term term_zext(TermGraph *graph, Term a, unsigned width);

// The term as a program first computed it, which keeps the intermediate results that it has.
Term term_as_written(TermGraph *graph, Term term);

// The same float, except perhaps for which NaN it is, with no choice of a NaN left in it.
Term term_float_core(TermGraph *graph, Term term);
// The float with the other sign.
Term term_negated(TermGraph *graph, Term term);

// Sets a flag on the term and all below it.
void term_mark_all(TermGraph *graph, Term term, uint8_t flag);

// For debugging: the term down to that depth. The caller frees it.
char *term_text(const TermGraph *graph, Term term, unsigned depth);
