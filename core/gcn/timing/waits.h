// The waits: what each says, and how to spell one. The ISA, "SOPP Instructions".
#pragma once

#include "core/gcn/timing/issue.h"

// Sets the issue's `waits` and adds to its classes. False if the wait cannot be known.
bool wait_read(const Instruction *instruction, uint32_t features, Issue *issue);

// The same for the operand of llvm.amdgcn.s.waitcnt.
void wait_decode(uint32_t bits, uint32_t features, uint8_t *waits);

// The largest count that a wait on that queue can name and still wait.
unsigned wait_limit(unsigned queue, uint32_t features);

// Appends the instructions that wait so, with "; " between them.
void wait_spell(GString *text, const uint8_t *waits, uint32_t features);
