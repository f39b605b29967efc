// Builds wave programs. It folds constants and the identities of flags (x | 0, x & 1, a select on
// a constant), so lowerings need no cases for values that cannot be poison. It asserts on widths.
#pragma once

#include "core/support/word_map.h"
#include "core/wave/program.h"

typedef struct {
    WaveProgram *program;
    uint32_t block;  // where instructions go; set it freely
    uint32_t origin; // what they come from; see wave_set_origin()
    WordMap constants;
    Reg stretch_mask; // of the last stretch
} WaveBuilder;

// Starts a program with an empty entry block.
WaveBuilder wave_begin(WaveInterface *interface, const char *name, unsigned wave_size);
// Orders the blocks, drops what nothing uses, and hands the program over.
WaveProgram *wave_finish(WaveBuilder *builder);
void wave_abandon(WaveBuilder *builder);

// A copy that lives as long as the interface. Every string in a program must.
const char *wave_intern(WaveBuilder *builder, const char *text);
void wave_set_origin(WaveBuilder *builder, WaveOrigin origin);

uint32_t wave_new_block(WaveBuilder *builder, const char *name); // it returns, until told otherwise
void wave_jump(WaveBuilder *builder, uint32_t target);
void wave_branch(WaveBuilder *builder, Reg condition, uint32_t if_true, uint32_t if_false);

Reg wave_constant(WaveBuilder *builder, unsigned width, Bits value);
Reg wave_unobservable(WaveBuilder *builder, unsigned width);
bool wave_is_constant(const WaveBuilder *builder, Reg reg, Bits *value); // value may be NULL

// A register for wave_assign(). As an operand it gives its value at that point. No result is ever
// the variable itself, so results keep their value when it is assigned again.
Reg wave_variable(WaveBuilder *builder, unsigned width);
void wave_assign(WaveBuilder *builder, Reg variable, Reg value);

// Any primitive that gives a value. Unused operands are 0.
Reg wave_emit(WaveBuilder *builder, WaveOp op, unsigned width, uint32_t imm, Reg a, Reg b, Reg c);
// For primitives with no `imm` that give one bit or their first operand's width.
Reg wave_unary(WaveBuilder *builder, WaveOp op, Reg a);
Reg wave_binary(WaveBuilder *builder, WaveOp op, Reg a, Reg b);
// For FLOAT primitives that give one bit or a float of the same format.
Reg wave_float(WaveBuilder *builder, WaveOp op, FloatFormat format, Reg a, Reg b, Reg c);
Reg wave_select(WaveBuilder *builder, Reg condition, Reg if_true, Reg if_false);
Reg wave_extract(WaveBuilder *builder, Reg a, unsigned low, unsigned width);
Reg wave_concat(WaveBuilder *builder, Reg high, Reg low);
// Truncates or extends.
Reg wave_resize(WaveBuilder *builder, Reg a, unsigned width, bool is_signed);

Reg wave_input(WaveBuilder *builder, uint32_t index, WavePart part);

Reg wave_load(WaveBuilder *builder, WaveAccess access, Reg object, Reg address, Reg when);
void wave_store(WaveBuilder *builder, WaveAccess access, Reg object, Reg address, Reg when,
                Reg value);
void wave_forget(WaveBuilder *builder, unsigned object);

WaveScalar wave_call_result(WaveBuilder *builder, WaveType type);
// Takes over the call's vectors.
void wave_call(WaveBuilder *builder, WaveCall call);

// `op` is BARRIER, FENCE, ATOMIC or ATOMIC_END.
void wave_synchronize(WaveBuilder *builder, WaveOp op, uint32_t imm);
// For coverage: an instruction of the original begins. It runs in the lanes of `mask`, if not 0.
void wave_count_instruction(WaveBuilder *builder, Reg mask);

// `op` is UNDEFINED_IF, EXCLUDE_IF or the like. The reason is a phrase: "division by zero".
void wave_stop_if(WaveBuilder *builder, WaveOp op, Reg condition, const char *reason);

// At the current origin.
void wave_add_caveat(WaveBuilder *builder, CaveatKind kind, RulesOut rules_out, const char *what);

// A DISPUTED value. The reason is a phrase: "bytes that are loaded as a pointer".
Reg wave_disputed(WaveBuilder *builder, Reg value, Reg when, const char *reason);
