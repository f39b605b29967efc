// What a command provides, and the flag parsing and error printing that all of them share.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { EXIT_CLEAN = 0, EXIT_FOUND = 1, EXIT_BAD_INPUT = 2, EXIT_UNDECIDED = 3 } ExitStatus;

typedef struct Command {
    const char *name;
    const char *operands; // as in the usage line
    const char *summary;
    const char *example;
    ExitStatus (*run)(const struct Command *command, int argc, char **argv);
} Command;

// Rows of a GOptionEntry table. Text is taken byte for byte, whatever the locale.
#define TEXT_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_FILENAME, to, help, value}
#define INT_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_INT, to, help, value}
#define REAL_FLAG(name, to, value, help) {name, 0, 0, G_OPTION_ARG_DOUBLE, to, help, value}
#define SWITCH_FLAG(name, to, help) {name, 0, 0, G_OPTION_ARG_NONE, to, help, NULL}

// Removes the flags from argv, leaving the command's name and its operands. Handles --help.
bool command_parse_flags(const Command *command, const GOptionEntry *flags, int *argc, char ***argv,
                         GError **error);

// The I of --shard I/N.
bool command_parse_shard(const char *text, unsigned *shard, GError **error);

// Prints the error and frees it.
ExitStatus command_fail(GError *error);
