// A launch, and what went wrong in it, in words.
#pragma once

#include "validator/launch/trial.h"

// "2 groups of 16 x 16 work-items".
void describe_shape(GString *text, const LaunchShape *shape);
// "%n = 3, %out = out".
void describe_arguments(GString *text, const Launch *launch);
// "has undefined behaviour in work-item 3: ...", for a run that did not return.
void describe_launch_end(GString *text, const Runner *runner, const Launch *launch,
                         const LaunchOutcome *outcome);
// "work-item 0 (wave 0) reads ..., and work-item 64 (wave 1) writes it ...".
void describe_race(GString *text, const Runner *runner, const Launch *launch, const Race *race);

// For an OVERLOOK_IF. The caller frees it.
char *describe_overlooked(const WaveProgram *source, const WaveInst *inst);
// The race or the divergent barrier of the source's last run. The caller frees it.
char *describe_source_fault(const LaunchTrial *trial, const Launch *launch, bool is_race);

// After a run that found all races. Returns one line, which the caller frees; adds the rest to
// `story`, and to `facts`, which become the witness's "difference".
char *explain_launch(const LaunchTrial *trial, const Launch *launch, GString *story, json_t *facts);
