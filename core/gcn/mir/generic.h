// What the files for GlobalISel's generic opcodes share.
#pragma once

#include "core/gcn/mir/translator.h"

// One element of a generic instruction: its results and its sources.
typedef struct {
    Translator *t;
    const char *how; // from the opcode's row
    Operand out[2], in[4];
    unsigned count; // of sources
    bool is_scalar; // its temporaries can be
} Element;

typedef struct {
    const char *opcodes;
    void (*translate)(Element *e);
    const char *how;
} GenericRow;

// generic.c

// What the instruction's operand of that number has for a type. The results count too.
const VirtualRegister *type_at(Translator *t, unsigned index);
// A pseudo-instruction's result, in a temporary of that many bits.
Operand computed(Element *e, const char *name, unsigned bits, const Operand *sources,
                 unsigned count);
#define COMPUTED(e, name, bits, ...) computed(e, name, bits, OPERANDS(__VA_ARGS__))
// Puts the value in the result, which may be wider or narrower.
void deliver(Translator *t, Operand result, Operand value);

// generic_integers.c, generic_floats.c: rows that end with one that has no opcodes.

extern const GenericRow generic_integer_rows[], generic_float_rows[];

// The predicate is LLVM's, as "ult".
Operand compared(Element *e, const char *predicate, Operand a, Operand b);
// One real vector instruction, on sources of any bank. `$r` is its result, and `%` the float type
// of the first source. "=1 " first puts that source where the result goes.
void spell_vector(Translator *t, const char *spelling, Operand result, const Operand *sources,
                  unsigned count);

// generic_memory.c

typedef struct {
    Operand data, resource, index, offset, wave_offset;
    int immediate;
    bool has_index, is_signed;
} BufferUse;

// It loads if the instruction has a result.
void access_buffer(Translator *t, const BufferUse *use);
bool translate_generic_memory(Translator *t);

// generic_intrinsics.c

void translate_intrinsic(Translator *t, const char *name);
