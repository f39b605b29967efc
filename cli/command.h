// What a command provides, and the flag parsing and error printing that all of them share.
#pragma once

#include "core/support/flags.h"
#include "validator/verdict.h"

#include <stdbool.h>

typedef enum { EXIT_CLEAN = 0, EXIT_FOUND = 1, EXIT_BAD_INPUT = 2, EXIT_UNDECIDED = 3 } ExitStatus;

typedef struct Command {
    const char *name;
    const char *operands; // as in the usage line
    const char *summary;
    const char *example;
    ExitStatus (*run)(const struct Command *command, int argc, char **argv);
} Command;

// Removes the flags from argv, leaving the command's name and its operands. Handles --help.
bool command_parse_flags(const Command *command, const GOptionEntry *flags, int *argc, char ***argv,
                         GError **error);

// The I of --shard I/N.
bool command_parse_shard(const char *text, unsigned *shard, GError **error);

// Prints the error and frees it.
ExitStatus command_fail(GError *error);
ExitStatus status_of_verdict(Verdict verdict);
