// Names the machine pass that made code wrong, by replaying a witness on the MIR after each.
#pragma once

#include "validator/machine/machine.h"

// Leaves `blame` alone if it cannot tell. `replay` has the witness. Returns whether any MIR is
// wrong.
bool mir_find_culprit(LLVMValueRef source, const CheckOptions *replay, MachineCompiler *compile,
                      void *context, MachineBlame *blame);

// The report on a pass whose output is wrong, or NULL. `before` may be NULL, and so may `rewrite`,
// which is set to the kinds of opcodes that the pass touched there. The caller frees both.
char *mir_describe_change(const char *pass, const Assembly *before, const Assembly *after,
                          const char *function, const json_t *witness, json_t **rewrite);
