// What the commands that run the user's own command share.
#pragma once

#include "cli/command.h"

#define BUILD_FOLDER "wavecheck-build"
#define TIMEOUT_VARIABLE "WAVECHECK_BUILD_TIMEOUT"

// Takes the flags before the first operand. Returns that operand and all after it, or else NULL.
char **command_parse_prefix(const Command *command, const GOptionEntry *flags, int argc,
                            char **argv, GError **error);
// With our own streams and descriptors. Returns its exit status, as a shell gives it.
ExitStatus launch_and_wait(char **argv);
