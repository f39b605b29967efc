// The state of one lowering of machine code, and what the files of this folder offer each other.
//
// Registers become SSA values, so constants such as the kernel-argument pointer and the stack
// pointer fold across blocks. After a failure every function still returns a value of the right
// width, and the lowering stops at the end of the instruction.
#pragma once

#include "core/gcn/abi/convention.h"
#include "core/gcn/isa/words.h"
#include "core/gcn/lower/lower.h"
#include "core/gcn/lower/table.h"
#include "core/lower/model.h"
#include "core/wave/builder.h"

// Addresses that the lowering makes up. Code adds offsets to them and loads through them, and the
// high half says what is meant.
enum { SCRATCH_HIGH = 0x7b2d, KERNARG_HIGH = 0x7b3e, GOT_HIGH = 0x7b4f, CALLEE_HIGH = 0x7b5a };
enum { CODE_HIGH = 0x7c00, CODE_HIGHS = 0x100 };
enum { DISPATCH_LOW = 0x100, KERNARG_LOW = 0x200 };
enum { FIRST_SEGMENT_REGION = 1 << 20, STALE_BYTES_REGION = 1 << 21 }; // beyond the source's

// Bits of the MODE register beyond its low byte.
enum { MODE_DX10_CLAMP = 8, MODE_IEEE = 9, MODE_FP16_OVERFLOW = 23 };

// What is known about how a value was made. Zero fields say nothing.
typedef struct {
    Reg whole; // it is a half of this
    bool is_high_half;
    Reg halves[2];       // it is these two joined
    Reg bit;             // of a mask: the lane's own bit
    Reg mask_of_bit;     // of such a bit, if it was shifted out of the mask
    uint32_t bit_block;  // if not 0, `bit` may be used only in this block
    Reg condition;       // of a ballot: what `bit` is in the lanes of within[0]
    Reg within[2];       // of a mask: it is a subset of these
    Reg fresh, stale;    // it is `fresh` in some lanes and `stale` in the rest:
    Reg fresh_mask;      // in those of this mask, or else
    unsigned fresh_lane; // in this one
    uint32_t join;       // its index in `joins`, plus one
    bool is_unset;       // it is what a register held that nothing has set
} Provenance;

// A value that depends on the edge by which a block was entered, or that is assumed not to.
typedef struct {
    uint32_t node;
    Location location;
    int lane;     // -1, or the one lane of the location that it holds
    Reg variable; // 0 for an assumption
    Reg value;
} Join;

// What earlier attempts at the lowering have learnt.
typedef struct {
    VEC(Join) broken_assumptions;
    bool stack_in_memory;   // otherwise its dwords are locations
    bool kernarg_in_memory; // otherwise it is read at constant offsets only
    bool marks_stale_bytes; // see scalar_cache.c
} Plan;

// Memory that the code addresses from a constant: its stack frame, its LDS, its arguments.
typedef struct {
    const char *name;
    WaveSpace space;
    uint32_t start, size;
    Reg object, base; // made on first use
} Segment;

typedef struct {
    Segment stack, lds, kernarg;
    bool has_dynamic_stack;
    unsigned dynamic_lds; // the source's object that follows `lds`, or OBJECT_NONE
    bool sees_private_aperture, sees_lds_aperture;
    Reg implicit_arguments;                   // their address, if the source reads them
    bool has_stored, has_cached_load_in_loop; // so far, in global memory
} MemoryState;

// A write of a VGPR or AGPR under a mask that may hold lanes which were not launched.
typedef struct {
    Location location;
    Reg mask; // or 0 if it ignores exec
} WideWrite;

typedef struct {
    uint32_t wave_block;
    IndexVec values;     // by cell; 0 if not yet known
    uint64_t *rewritten; // of a loop's header: a bit for each location that the loop may write
} BlockState;

typedef struct {
    const Operand *operand;
    Reg value;
} PendingWrite;

enum { SGPRS, VGPRS, AGPRS, REGISTER_FILES };

struct Machine {
    WaveBuilder builder;
    WaveInterface *interface;
    const GcnFunction *function;
    const MachineFunction *code;
    const Signature *signature;
    const Settings *settings;
    bool has_source;
    const GcnOptions *options;
    uint32_t features;
    unsigned wave_size;
    Plan *plan;
    bool must_restart;
    GError *error;

    uint32_t node;
    bool has_entered_loop;
    BlockState *blocks;
    IndexVec cells; // for each location: its index in BlockState.values, plus one
    uint32_t cell_count;
    VEC(Join) joins;
    uint32_t connected_joins;
    VEC(Provenance) provenance; // by Reg

    const Instruction *instruction; // NULL at the entry, and past the end
    const Row *row;
    uint32_t used_modifiers;
    IndexVec reads, mask_reads; // of this instruction, when tracing
    PendingWrite pending;       // of the first half of a dual issue
    Reg write_enable;           // if not 0, DPP lets only these lanes write
    Reg gpr_index;              // while s_set_gpr_idx_on holds
    unsigned gpr_index_operands;

    Reg lane_id, launched, entry_exec;
    ScratchAccess scratch_access;
    unsigned register_limits[REGISTER_FILES];
    MemoryState memory;
    Reg workitem_ids[3];
    IndexVec arguments; // the value of each of the signature's
    VEC(WideWrite) wide_writes;
    unsigned result_vgprs;
    IndexVec returns; // the blocks that return
};

// Short forms of the builder's functions.

static inline unsigned width_of(const Machine *m, Reg a) {
    return wave_width(m->builder.program, a);
}

static inline Reg constant(Machine *m, unsigned width, Bits value) {
    return wave_constant(&m->builder, width, value & bits_ones(width));
}

static inline bool is_constant(const Machine *m, Reg a, Bits *value) {
    return wave_is_constant(&m->builder, a, value);
}

static inline Reg unary(Machine *m, WaveOp op, Reg a) {
    return wave_unary(&m->builder, op, a);
}

static inline Reg binary(Machine *m, WaveOp op, Reg a, Reg b) {
    return wave_binary(&m->builder, op, a, b);
}

static inline Reg with_constant(Machine *m, WaveOp op, Reg a, Bits b) {
    return binary(m, op, a, constant(m, width_of(m, a), b));
}

static inline Reg choose(Machine *m, Reg condition, Reg if_true, Reg if_false) {
    return wave_select(&m->builder, condition, if_true, if_false);
}

static inline Reg field(Machine *m, Reg a, unsigned low, unsigned width) {
    return wave_extract(&m->builder, a, low, width);
}

static inline Reg resize(Machine *m, Reg a, unsigned width, bool is_signed) {
    return wave_resize(&m->builder, a, width, is_signed);
}

static inline Reg widen(Machine *m, Reg a, unsigned width) {
    return resize(m, a, width, false);
}

static inline Reg negate(Machine *m, Reg a) {
    return unary(m, OP_NOT, a);
}

static inline Reg both(Machine *m, Reg a, Reg b) {
    return binary(m, OP_AND, a, b);
}

static inline Reg either(Machine *m, Reg a, Reg b) {
    return binary(m, OP_OR, a, b);
}

static inline Reg is_zero(Machine *m, Reg a) {
    return with_constant(m, OP_EQ, a, 0);
}

static inline Reg less(Machine *m, Reg a, Reg b, bool is_signed) {
    return binary(m, is_signed ? OP_SLT : OP_ULT, a, b);
}

static inline Reg float_op(Machine *m, WaveOp op, FloatFormat format, Reg a, Reg b) {
    return wave_float(&m->builder, op, format, a, b, 0);
}

// lower.c

// What follows comes from this instruction.
void begin_instruction(Machine *m, const Instruction *instruction);
// Ends the lowering with ERROR_UNSUPPORTED, adding the instruction and its line.
void gcn_unsupported(Machine *m, const char *format, ...) G_GNUC_PRINTF(2, 3);
void fault_if(Machine *m, Reg condition, const char *format, ...) G_GNUC_PRINTF(3, 4);
// No machine gives inputs for which the condition holds in any lane.
void exclude_if(Machine *m, Reg condition, const char *reason);
// The model ends where the condition holds in any lane.
void unsure_if(Machine *m, Reg condition, const char *reason);
// Gives the value a NAMED primitive, when tracing.
void trace_write(Machine *m, GcnWriteKind kind, Location location, Reg value);

// control.c

// Ends a block that LEAVES_BY_TEST.
void test_jump_target(Machine *m);

// state.c: locations

void state_begin(Machine *m);
// Connects the joins that are new since the last call, or asks for a restart.
void state_finish(Machine *m);
void state_clear(Machine *m);
Reg read_location(Machine *m, Location location);
void write_location(Machine *m, Location location, Reg value);
Reg entry_value(Machine *m, Location location);
// Whether any instruction so far has read or written it.
bool location_is_touched(const Machine *m, Location location);
// What one lane of `value` holds, seeing through v_writelane.
Reg read_fixed_lane(Machine *m, Reg value, unsigned lane);
// A value that nothing has set.
Reg garbage(Machine *m, const char *name, unsigned width, bool uniform);

// masks.c: values that remember how they were made

Provenance *provenance(Machine *m, Reg value);
// Finds the primitive that gave the value, if it is `op` and lies shortly before in this block.
bool is_made_by(const Machine *m, Reg value, WaveOp op, WaveInst *found);
Reg join_halves(Machine *m, Reg high, Reg low);
Reg dword_of(Machine *m, Reg value, unsigned index);
Reg exec_mask(Machine *m);
Reg exec_bit(Machine *m);
// The mask of the lanes where `bit` holds: of all, or of the active ones.
Reg whole_ballot(Machine *m, Reg bit);
Reg active_ballot(Machine *m, Reg bit);
// AND, OR, XOR or NOT (b is 0), for values that may be masks.
Reg mask_logic(Machine *m, WaveOp op, Reg a, Reg b);
// Values that equal `value`, or the lane's bit of `mask`, in the active lanes.
Reg active_bit(Machine *m, Reg mask);
Reg in_active_lanes(Machine *m, Reg value);
Reg merge_active_lanes(Machine *m, Reg fresh, Reg stale);
Reg merge_one_lane(Machine *m, unsigned lane, Reg fresh, Reg stale);
// Whether the way that it was made shows that `part` has no lane outside `whole`.
bool mask_is_subset(Machine *m, Reg part, Reg whole);

// confined.c

// Once the joins are connected: for each Reg, whether it is a mask of launched lanes only. The
// caller frees it.
bool *find_confined_masks(Machine *m);

// operands.c

const Operand *operand_at(Machine *m, unsigned index);
void expect_operands(Machine *m, unsigned count);
// The modifier's value, or NULL. One that nothing asks for makes the instruction unsupported.
const char *modifier(Machine *m, const char *name);
int64_t integer_modifier(Machine *m, const char *name, int64_t otherwise);
// "[1,0,1]" as bits, lowest first. `length` may be NULL.
unsigned list_modifier(Machine *m, const char *name, unsigned otherwise, unsigned *length);
// Up to four dwords. What a VGPR gives is right in the active lanes only, and only they write it.
Reg read_registers(Machine *m, Location first, unsigned count);
void write_registers(Machine *m, Location first, Reg value);
// Any number of dwords. An operand that is no register gives its value of that type, over and over.
void read_dwords(Machine *m, const Operand *operand, unsigned count, OperandType type, Reg *dwords);
// In the lanes that exec and DPP let write.
void write_dwords(Machine *m, const Operand *operand, unsigned count, const Reg *dwords);
// Whether it is a register of that many dwords; otherwise the instruction is unsupported.
bool expect_register(Machine *m, const Operand *operand, unsigned count);
bool expect_vector_register(Machine *m, const Operand *operand, unsigned count);
// All the dwords that hold a value of the type: 32 bits for a 16-bit one. Ignores abs and neg.
Reg operand_bits(Machine *m, const Operand *operand, OperandType type);
// The same for an operand that can have no source modifier.
Reg plain_operand(Machine *m, unsigned index, OperandType type);
// The lane's bit of a mask, right in the active lanes only. NULL stands for vcc.
Reg read_flag(Machine *m, const Operand *operand);
void write_scalar(Machine *m, const Operand *operand, Reg value);
void write_vector(Machine *m, const Operand *operand, Reg value);
void write_exec(Machine *m, Reg mask);
Reg read_scc(Machine *m);
void write_scc(Machine *m, Reg bit);

// forms.c

// The dwords of the `index`th source, after DPP and SDWA.
Reg source_dwords(Machine *m, const Operand *operand, OperandType type, unsigned index);
// The `index`th source as its type, after DPP, SDWA, op_sel, abs, neg and flushing.
Reg read_source(Machine *m, const Operand *operand, OperandType type, unsigned index);
Reg apply_sign_modifiers(Machine *m, Reg value, bool absolute, bool negated);
Reg replace_field(Machine *m, Reg whole, unsigned low, Reg part);

// lanes.c

Reg dpp_source(Machine *m, const Operand *operand, unsigned width);
// VGPR number `index` after the operand's, under s_set_gpr_idx_on or for v_movrel.
Reg read_indexed(Machine *m, const Operand *operand, Reg index);
void write_indexed(Machine *m, const Operand *operand, Reg index, Reg value);

// arithmetic.c

enum { MINIMUM, MAXIMUM };
Reg integer_extreme(Machine *m, int which, Reg a, Reg b, bool is_signed);

// floating.c

Reg float_constant(Machine *m, FloatFormat format, double value);
Reg test_nan(Machine *m, FloatFormat format, Reg a);
Reg float_convert(Machine *m, Reg a, FloatFormat from, FloatFormat to);
Reg float_magnitude(Machine *m, Reg a);
Reg float_round(Machine *m, FloatFormat format, Reg a, Rounding rounding);
// The f64 for a 32-bit power between -1022 and 1023.
Reg power_of_two(Machine *m, Reg power);
Reg float_ldexp(Machine *m, FloatFormat format, Reg a, Reg power);
// Any float so near to `value`. Zeros, infinities and NaNs come out exactly.
Reg within_ulps(Machine *m, FloatFormat format, Reg value, uint64_t ulps);
bool mode_has(Machine *m, unsigned bit);
// Flushes a denormal if the mode, or the row, says so.
Reg flush_input(Machine *m, FloatFormat format, Reg a);
// Gives a result of the operation its NaN, and applies the output modifier, flushing and clamp.
Reg finish_float(Machine *m, FloatFormat format, Reg a, const Operation *o);
// As an instruction does it, which hands on a NaN's payload.
Reg convert_with_nan(Machine *m, Reg a, FloatFormat from, FloatFormat to);

// sums.c

// `op` (ADD or SUB) of two high halves and the carry out of their low halves, taken from one 64-bit
// operation; or 0 if the carry is something else.
Reg high_half_of_sum(Machine *m, WaveOp op, Reg a, Reg b, Reg carry);
bool is_low_half_of_sum(Machine *m, Reg half, Reg whole);

// segments.c

// `address` has 32 bits in SPACE_LDS and SPACE_PRIVATE, else 64.
typedef struct {
    WaveSpace space;
    bool is_flat;
    bool is_scalar; // ignores exec
    bool is_cached; // by the scalar cache
    Reg address;
    Reg in_range;    // if not 0, only these lanes take part; the rest load zero
    unsigned extent; // the bytes from here whose pages a load needs; 0 if another has seen to them
} Pointer;

// Up to 16 bytes.
Reg load_bytes(Machine *m, Pointer pointer, unsigned bytes);
void store_bytes(Machine *m, Pointer pointer, Reg value);
// Sets initial contents, in all lanes.
void initialize_segment(Machine *m, Segment *segment, uint32_t offset, Reg value);
// Whether the object is a global or another of the caller's, and not one of the source's locals.
Reg is_callers(Machine *m, Reg object);

// symbols.c

// Of an operand such as src_shared_base or table@rel32@lo+4.
Reg symbol_value(Machine *m, const Operand *operand, unsigned width);
// Of the variables that the IR uses and initializes.
void check_first_bytes(Machine *m);
Reg object_base(Machine *m, unsigned id);
// Of a function that the code may call; 0 for another symbol.
Reg callee_address(Machine *m, const char *symbol);
// What the entry at that offset of the global offset table holds.
Reg got_entry(Machine *m, uint32_t offset);
uint64_t program_counter(const Machine *m, const Instruction *getpc);

// scratch.c

Reg scratch_wave_offset(Machine *m);
// These lead to the wave's own scratch, or else to that of the dispatch.
Reg scratch_base(Machine *m, bool is_own);
Reg scratch_descriptor(Machine *m, bool is_own, unsigned wave_size);
bool is_scratch_descriptor(Machine *m, Location descriptor);
bool points_at_scratch_descriptor(Machine *m, Location pointer);
// The lane's address that the descriptor and a scalar offset stand for.
Reg scratch_buffer_offset(Machine *m, Location descriptor, Reg wave_offset);
// Faults, in the active lanes where `when` holds, if FLAT_SCRATCH does not lead there.
void require_flat_scratch(Machine *m, Reg when);

// scalar_cache.c

void scalar_cache_note_store(Machine *m, Reg address, Reg when, unsigned bytes);
// What a scalar load may get where memory holds `value`.
Reg scalar_cache_load(Machine *m, Reg address, Reg value);
void scalar_cache_invalidate(Machine *m);

// buffers.c

// For the lanes where `when` holds.
Pointer buffer_pointer(Machine *m, const BufferAccess *access, Reg when);
// The offset has 64 bits.
Pointer scalar_buffer_pointer(Machine *m, Reg descriptor, Reg offset, unsigned bytes);

// addressing.c

typedef enum {
    FAMILY_GLOBAL,
    FAMILY_FLAT,
    FAMILY_SCRATCH,
    FAMILY_BUFFER,
    FAMILY_LDS,
    FAMILY_SCALAR,
    FAMILY_SCALAR_BUFFER,
    FAMILY_SCALAR_SCRATCH,
} Family;
enum { FAMILY_SHIFT = 16 }; // its place in a row's `detail`

// The `bytes` that the instruction addresses. It must have that many operands for data and results.
Pointer operand_pointer(Machine *m, Family family, unsigned data_operands, unsigned bytes);
Pointer pointer_plus(Machine *m, Pointer pointer, int64_t bytes);
// Whether a flat address leads to LDS or scratch.
Reg leads_to_aperture(Machine *m, Reg address);
// The vector caches change no value that one wave sees.
void accept_cache_policy(Machine *m);

// atomics.c

// Around the load and the store of one. `family` is as in wave_order_imm().
void begin_atomic(Machine *m, bool is_scalar, uint8_t family);
void end_atomic(Machine *m);

// transfers.c

void load_to_lds(Machine *m, Family family, unsigned bytes, bool is_signed);

// resources.c

// Reads what the code declares: registers, scratch, LDS and the float mode.
void read_declarations(Machine *m);
// The last of these alone.
void read_modes(Machine *m);
// Faults if the instruction names a register beyond those declared.
void check_register_limits(Machine *m);
void check_register_limit(Machine *m, Location location, unsigned count, const char *name);

// entry.c

void gcn_enter(Machine *m);
// The input with that key, or 0 if the source does not read it.
Reg source_input(Machine *m, const char *key);
// Does nothing if `value` is 0.
void set_at_entry(Machine *m, Location first, Reg value);

// ids.c

Reg workitem_id(Machine *m, unsigned axis);
// The first `axes` of them, in one register.
Reg packed_workitem_ids(Machine *m, unsigned axes);
Reg group_id(Machine *m, unsigned axis);
// gfx12 keeps the group's ids in trap registers.
void set_architected_group_ids(Machine *m, bool has_z);
// Leaves out the launches in which a y or z id is not zero.
void assume_flat_group(Machine *m);

// kernel.c

void enter_kernel(Machine *m);
// The dword at that offset from the kernel's first argument.
Reg kernarg_dword(Machine *m, uint32_t offset);
// The dword at that offset in the dispatch packet.
Reg dispatch_dword(Machine *m, uint32_t offset);

// calls.c

// `address` is where the code jumps.
void call_outside(Machine *m, const OutsideCallee *callee, Reg address);

// exit.c

void begin_results(Machine *m);
void gcn_return(Machine *m);
// Once every block is lowered: faults at each return that has lost a callee-saved register.
void check_callee_saved(Machine *m);
