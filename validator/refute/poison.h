// Follows a poison value back to the instruction, and the flag, that made it.
#pragma once

#include "validator/refute/trace.h"

// One line on the poison among the operands of the instruction with that origin, or in the result
// if `origin` is 0. Writes nothing if there is none.
void describe_poison_origin(GString *text, const Trace *trace, World *world, unsigned lane,
                            uint32_t origin);
