// What an opcode's name says about its timing.
#pragma once

#include "core/gcn/timing/issue.h"

typedef struct {
    Classes classes;
    uint8_t passes; // of an MFMA whose operands have at least 8 bits
    uint8_t bytes;  // that a lane loads or stores; 0 if the name does not say
    uint8_t halves; // of the register that it loads or stores, or of a 16-bit opcode's sources
    bool takes_mask, takes_carry;
    const char *lacked; // what the rules are about that it has but the table lacks, or NULL
} OpcodeTiming;

OpcodeTiming opcode_timing(const Opcode *opcode, uint32_t features);
