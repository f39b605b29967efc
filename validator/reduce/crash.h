// Tells one crash of a compiler from another by what it printed.
#pragma once

// A line that is the same for the same cause, whatever the program's names and numbers: the fatal
// error's or the verifier's message, or else the innermost named functions on the stack. It is the
// same for the linked LLVM and for an opt or llc of that build. The caller frees it.
char *crash_key(const char *message);
