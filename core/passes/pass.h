// What a built-in pass provides. Each is one file, and one line in registry.c.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#define MAX_PASS_OPTIONS 4

typedef struct {
    const char *name; // NULL ends the list
    bool is_flag;     // written `name` or `no-name`, not `name=N`
    unsigned initial;
    const char *help;
} PassOption;

struct MirFunction;

// A pass gets its options' values in the order of their table, and tells whether it changed
// anything.
typedef struct {
    const char *name;
    const char *summary;
    PassOption options[MAX_PASS_OPTIONS + 1];
    bool (*run)(LLVMValueRef function, const unsigned *options);
    bool (*run_on_mir)(struct MirFunction *function, const unsigned *options); // or NULL
} BuiltinPass;
