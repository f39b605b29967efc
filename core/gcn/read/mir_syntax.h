// Splits one line of a MIR body.
#pragma once

#include "core/support/vec.h"

#include <stdbool.h>

typedef struct {
    uint32_t start, length;
} MirSpan;

typedef struct {
    MirSpan opcode;
    VEC(MirSpan) operands;
    unsigned definitions; // how many of the operands stand before the "="
} MirLine;

// NULL, or what is wrong with the line. The caller frees the operands either way.
const char *mir_split_line(const char *text, MirLine *line);
// Where an operand's register or value starts, after flags such as "killed".
const char *mir_skip_flags(const char *operand);
bool mir_has_flag(const char *operand, const char *flag);
// A bit for each flag of the instruction that promises something or gives a licence.
uint32_t mir_promised_flags(const char *line);
// What follows "::", without a dump's debug location; or NULL. Metadata that llc prints as an
// address is known by nothing else, so that stays.
char *mir_memory_operands(const char *line);
