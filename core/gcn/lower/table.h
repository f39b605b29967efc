// The table of meanings. A row gives an instruction's names, the processors that have it, and its
// meaning: a form, which moves operands in and out, and for most a computation in between.
#pragma once

#include "core/gcn/isa/opcode.h"
#include "core/gcn/isa/target.h"
#include "core/wave/program.h"

typedef enum {
    NO_TYPE,
    U16,
    I16,
    F16,
    BF16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
    FLAG, // one bit: SCC for a scalar instruction, the lane's bit of a mask for a vector one
} OperandType;

unsigned type_width(OperandType type);
bool type_is_float(OperandType type);
FloatFormat type_format(OperandType type);

static inline bool type_is_signed(OperandType type) {
    return type == I16 || type == I32 || type == I64;
}

enum {
    REVERSED = 1 << 0,        // the first two sources are swapped
    CARRY_OUT = 1 << 1,       // Operation.carry goes to SCC, or to the mask in the second operand
    TESTS_RESULT = 1 << 2,    // SCC says whether the result is not zero
    ACCUMULATES = 1 << 3,     // the destination is also the last source
    SHORT_IMMEDIATE = 1 << 4, // an integer operand has 16 bits, extended as its type says
    KEEPS_HIGH = 1 << 5,      // a 16-bit result leaves the other half alone even on gfx9
    SIGN_MODIFIERS = 1 << 6,  // integer sources take abs and neg
    KEEPS_DENORMALS = 1 << 7, // whatever the mode says
    FLUSHES = 1 << 8,         // likewise
    KEEPS_DENORMAL_RESULTS = 1 << 9,
    MOVES_BITS = 1 << 10, // a float result that is a NaN is already the right one
    // DPP moves the second source instead of the first. llvm-project PR 216835.
    DPP_ON_SECOND = 1 << 11,
    DPP_ON_SECOND_BEFORE_GFX11 = 1 << 12,
    // Its result is not documented to the bit, so it can only be compared with its own intrinsic.
    UNSETTLED = 1 << 13,
    CHECKS_OWN_LIMITS = 1 << 14, // it may use fewer registers than it names
    // On gfx9, llc takes it to clear the other half, and the manual does not say that it keeps it.
    MAY_KEEP_HIGH = 1 << 15,
};

typedef struct Machine Machine;

typedef struct {
    Reg in[3];      // 0 beyond the row's sources
    Reg carry;      // set by the computation, for CARRY_OUT
    unsigned width; // of the result
    // Of the first source.
    bool is_signed;
    FloatFormat format;
    unsigned floats; // how many of the first sources have that format
    int detail;      // the row's
} AluOperation;

typedef void Form(Machine *m);
typedef Reg Compute(Machine *m, AluOperation *o);

typedef struct Row {
    const char *names; // with spaces between, and without _e32, _e64, _sdwa, _dpp or v_dual_
    uint32_t targets;
    Form *form;
    Compute *compute;
    int detail; // tells apart the rows that share a computation or a form
    uint32_t flags;
    OperandType types[4]; // of the result, then of the sources
} Row;

Form form_scalar, form_vector, form_packed, form_pack, form_matrix;

// clang-format off
#define SALU(names, targets, compute, detail, flags, ...) \
    {names, targets, form_scalar, compute, detail, flags, {__VA_ARGS__}}
#define VALU(names, targets, compute, detail, flags, ...) \
    {names, targets, form_vector, compute, detail, flags, {__VA_ARGS__}}
// The types are those of one half.
#define PACKED(names, targets, compute, detail, flags, ...) \
    {names, targets, form_packed, compute, detail, flags, {__VA_ARGS__}}
#define SPECIAL(names, targets, form, detail, flags, type) \
    {names, targets, form, NULL, detail, flags, {type}}
// The types of a row whose result and sources are all T.
#define UNARY(T) T, T
#define BINARY(T) T, T, T
#define TERNARY(T) T, T, T, T
// clang-format on

// NULL if no processor with these features has it.
const Row *table_find(const Opcode *opcode, uint32_t features);

// Each file of instructions adds its rows through one of the functions below.
typedef struct Table Table;
void table_add(Table *table, const Row *rows, size_t count);

void add_arithmetic_rows(Table *table);
void add_atomic_rows(Table *table);
void add_bitwise_rows(Table *table);
void add_compare_rows(Table *table);
void add_control_rows(Table *table);
void add_convert_rows(Table *table);
void add_elementary_rows(Table *table);
void add_float_rows(Table *table);
void add_lane_rows(Table *table);
void add_memory_rows(Table *table);
void add_pack_rows(Table *table);
void add_pseudo_rows(Table *table);
void add_transfer_rows(Table *table);
