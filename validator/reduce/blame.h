// Names the pass of llc that makes a failing program wrong.
#pragma once

#include "validator/machine/machine.h"
#include "validator/reduce/trial.h"

// `text` is llc's input. The result is empty unless `trial` found wrong code.
MachineBlame blame_back_end(const char *text, const Subject *subject, const TrialResult *trial);
