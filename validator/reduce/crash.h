// Tells one crash of a compiler from another by what it printed.
#pragma once

// Each is the same for the same cause, whatever the program's names and numbers, and for the linked
// LLVM and an opt or llc of that build. The caller frees them.

// The assertion, the fatal error or the verifier's complaint; or NULL.
char *crash_stated_cause(const char *message);
// The innermost named functions of LLVM; or NULL.
char *crash_stack(const char *message);
// The first of those that there is, or else the signal.
char *crash_key(const char *message);
// The key of invalid IR, in which all of the verifier's complaints of a phi's entries are one.
char *crash_broken_rule(const char *message);
