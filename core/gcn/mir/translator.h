// The translation of one MIR function into the instructions of a machine function. A real opcode
// becomes the instruction that llc would print; any other is spelled in those and in the few of
// lower/pseudos.c. After a failure every function still returns an operand of the right size.
#pragma once

#include "core/gcn/lower/table.h"
#include "core/gcn/mir/header.h"
#include "core/gcn/mir/translate.h"
#include "core/support/word_map.h"

typedef VEC(Operand) OperandVec;

typedef struct {
    uint32_t instruction, block; // a block of NO_NODE is the end of the code
    uint32_t ahead;              // if not 0, it only goes so many instructions on
} Jump;

typedef struct {
    uint32_t instruction;
    const char *callee;
} CallSite;

typedef struct {
    MirHeader header;
    const MirFunction *mir;
    MachineFunction *out;
    unsigned wave_size;
    bool is_entry;       // a kernel or a shader
    bool is_generic;     // GlobalISel made it
    bool has_whole_wave; // si-wqm has put in its changes of exec
    GError *error;

    uint32_t block;
    const MirInstruction *at; // NULL in what comes from no instruction
    Instruction place;        // the text and the line of what is emitted
    OperandVec defs, uses;    // the explicit operands, once read_operands() has run
    bool has_settled;         // see settle_instruction()

    WordMap registers; // from a MirRegister to its VirtualRegister
    GPtrArray *owned;  // freed at the end
    uint32_t next_number;
    // Of SGPRs that stand for VGPRs, and of registers with no bank that hold a wave's mask.
    WordMap divergent, uniform;
    WordMap whole_wave; // the instructions that run in all lanes, although exec does not say so yet
    WordMap phi_places; // from a PHI to the Operand that its predecessors fill
    VEC(const MirInstruction *) restorers; // those of this block that add lanes to exec
    Operand then_lanes;                    // of its SI_ELSE
    GHashTable *lds;                       // lds.c's own
    VEC(Jump) jumps;
    VEC(CallSite) calls;

    struct Frame *frame;       // frame.c's own
    struct Liveness *liveness; // liveness.c's own
} Translator;

// Ends the translation with ERROR_UNSUPPORTED, adding the instruction and its line.
void reject(Translator *t, const char *format, ...) G_GNUC_PRINTF(2, 3);

// operands.c

typedef struct {
    Operand whole;
    unsigned element;  // the bits of one, in a vector; otherwise all
    int space;         // of a pointer, or -1
    bool has_no_class; // nor a bank
} VirtualRegister;

// From "s32", "p1" or "<2 x s16>", sets `element` and `space`. Returns the bits of all.
unsigned read_type(const char *type, VirtualRegister *reg);
const VirtualRegister *virtual_register(Translator *t, const MirRegister *reg);
// Whatever its class says. Nothing may have been emitted for it yet.
void make_vector_register(Translator *t, const MirRegister *reg);
// The register that the operand names, whatever its flags say. False if it names none.
bool named_register(Translator *t, const MirOperand *operand, Operand *named);
// From a name such as "sgpr4_sgpr5".
bool physical_register(Translator *t, const char *name, Operand *named);
bool is_implicit(const MirOperand *operand);
// Whether an operand of the instruction names a part of it. An `undef` use reads nothing.
bool reads_register(Translator *t, Operand wanted);
bool writes_register(Translator *t, Operand wanted);
// The explicit use of that number, or NULL.
const MirOperand *explicit_use(const MirInstruction *instruction, unsigned index);
// For an `undef` register or a frame index, this emits what gives the value.
Operand read_operand(Translator *t, const MirOperand *operand);
// Sets `defs` and `uses`.
void read_operands(Translator *t);
Operand def_at(Translator *t, unsigned index);
Operand use_at(Translator *t, unsigned index);
int64_t integer_at(Translator *t, unsigned index);
// "sub1_sub2" or "hi16" of the register.
Operand subregister(Translator *t, Operand whole, const char *name);
Operand field_of(Translator *t, Operand whole, unsigned low, unsigned bits);
Operand fresh_register(Translator *t, bool is_scalar, unsigned bits);
Operand fresh_mask(Translator *t);
Operand fresh_like(Translator *t, Operand model);
Operand fixed_register(Location location, unsigned count);
Operand literal(int64_t value, unsigned bits);

static inline bool is_vector_register(Operand operand) {
    return operand.kind == OPERAND_REGISTER && !location_is_scalar(operand.location);
}

// SCC, or VCC or a half of it.
static inline bool is_condition_register(Operand operand) {
    return operand.location == LOCATION_SCC || operand.location - LOCATION_VCC < 2;
}

// emit.c

// The pointer is good until the next is begun.
Instruction *begin_real(Translator *t, const char *name, unsigned outputs);
void add_operand(Translator *t, Operand operand);
// The same for the row's source of that number.
void add_source(Translator *t, const Row *row, unsigned index, Operand source);
// The last instruction cannot be encoded.
void refuse(Translator *t, const char *why);
void add_modifier(Translator *t, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The name of the row that stands for the opcode on this processor.
const char *current_name(Translator *t, const char *name);
// Assembly in which `$0` is the first operand, `bW` is b32 or b64, and exec fits the wave.
void emit_spelled(Translator *t, const char *spelling, const Operand *operands, unsigned count);
// One of lower/pseudos.c, for the unit of its first operand.
void emit_pseudo(Translator *t, const char *name, const Operand *operands, unsigned count);
// A branch to the block, or past the end if that is NO_NODE.
void emit_jump(Translator *t, const char *name, uint32_t block);
bool registers_overlap(Operand a, Operand b);
// As COPY does it, between any two kinds of register. It reads all before it writes.
void emit_copy(Translator *t, Operand to, Operand from);
// The same in all lanes.
void emit_whole_copy(Translator *t, Operand to, Operand from);
void emit_undefined(Translator *t, Operand operand);
// These give an operand of that kind with the same value.
Operand in_vector_register(Translator *t, Operand operand);
Operand in_mask(Translator *t, Operand condition);

#define OPERANDS(...)                                                                              \
    (const Operand[]){__VA_ARGS__}, sizeof(Operand[]){__VA_ARGS__} / sizeof(Operand)
#define SPELL(t, spelling, ...) emit_spelled(t, spelling, OPERANDS(__VA_ARGS__))
#define PSEUDO(t, name, ...) emit_pseudo(t, name, OPERANDS(__VA_ARGS__))

// Each of these tells whether the instruction is of its family, and if so translates it.

bool translate_frame(Translator *t);   // frame.c
bool translate_pseudo(Translator *t);  // pseudo.c
bool translate_generic(Translator *t); // generic.c
bool translate_vector(Translator *t);  // vector.c
bool translate_memory(Translator *t);  // memory.c
bool translate_scalar(Translator *t);  // scalar.c

// names.c

// What llc prints for the opcode, without the marks of its encoding and its variants.
const char *assembly_name(Translator *t, const char *opcode);
// Whether that is one of the words that underscores separate in the opcode.
bool has_word(const char *opcode, const char *word);

// vector.c

void write_lane(Translator *t);
void add_dpp_modifiers(Translator *t, int64_t control, int64_t rows, int64_t banks, bool is_bound);

// reduce.c

// Over the active lanes. `kind` is as "umin", in either case.
void reduce_wave(Translator *t, const char *kind, Operand result, Operand value);

// memory.c

void add_swizzle_pattern(Translator *t, int64_t pattern);

// control.c

// `starts` gains the index of each one's first instruction.
void translate_blocks(Translator *t, IndexVec *starts);

// banks.c

bool mir_is_phi(const MirInstruction *instruction);
// The intrinsic that it calls, without "llvm."; or "".
const char *intrinsic_name(Translator *t, const MirInstruction *instruction);
// Marks `divergent` and `uniform`.
void find_true_banks(Translator *t);

// whole_wave.c

void mark_whole_wave(Translator *t);
bool runs_in_all_lanes(Translator *t);
// Whether the instruction reads that register although it calls it `undef`.
bool has_stale_undef(Translator *t, Operand named);

// frame.c

// Lays the frame out, and emits what the prologue will do if there is none yet.
void frame_open(Translator *t);
// Before a return or a tail call.
void frame_close(Translator *t);
void frame_clear(Translator *t);
Operand frame_address(Translator *t, const char *name);
// The placeholder for an entry function's scratch descriptor.
Operand frame_descriptor(Translator *t);
// An argument such as "workItemIDX", as it was at the entry.
Operand frame_argument(Translator *t, const char *name, unsigned bits);

// lds.c

// The address of an LDS variable; or with no name, the size of all that are static.
int64_t lds_address(Translator *t, const char *name);

// liveness.c

// Finds the registers that are read although a flag calls them dead.
void liveness_begin(Translator *t);
// These make them undefined: at the top of the block, and after the instruction.
void liveness_spoil_entry(Translator *t);
void liveness_spoil(Translator *t);
bool liveness_spoils(const Translator *t);
// Makes a result that nothing computes undefined, but for what is reserved.
void liveness_forget(Translator *t, Operand result);
void liveness_clear(Translator *t);
