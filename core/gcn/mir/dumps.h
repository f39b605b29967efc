// What llc prints of machine functions with -print-after-all or -print-changed, as MIR. A dump
// lacks what a function's arguments and modes are, so those come from MIR of the same compile.
#pragma once

#include "core/gcn/read/mir.h"

typedef struct {
    char *pass;        // "machine-cse"
    unsigned instance; // how often that pass has run on the function before
    char *function;
    const char *start, *end; // its text in the log; NULL if the pass changed nothing
} MachineDump;

typedef struct {
    VEC(MachineDump) all; // in the order of the log
} MachineDumps;

bool machine_dumps_detect(const char *log);
// Those that follow a pass. The log must outlive them.
MachineDumps machine_dumps_split(const char *log);
// Whether they begin with instruction selection, and so show how far the compile has come.
bool machine_dumps_list_selection(const MachineDumps *dumps);
void machine_dumps_clear(MachineDumps *dumps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MachineDumps, machine_dumps_clear)

// The module as it is after the pass of `dump`: that function, and if it makes calls, each other
// after the same pass. NULL if `headers` lacks the function. The caller frees it.
char *machine_dumps_as_mir(const MachineDumps *dumps, const MachineDump *dump,
                           const MirModule *headers);

// Whether two dumps of a function differ in more than the numbering of their lines.
bool machine_dumps_differ(const MachineDump *one, const MachineDump *other);
// Whether, between two dumps of a function that makes calls, any function changes.
bool machine_dumps_differ_in_callees(const MachineDumps *dumps, const MachineDump *one,
                                     const MachineDump *other, const MirModule *headers);
