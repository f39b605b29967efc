// How much of each program ran in a defined run that was compared.
#pragma once

#include "core/wave/program.h"
#include "validator/verdict.h"

typedef struct {
    const WaveProgram *program;
    bool *reached; // each stretch
} Coverage;

Coverage coverage_begin(const WaveProgram *program);
void coverage_clear(Coverage *coverage);

// Gives the result the coverage of the source and of the target, unless it has a better one.
void coverage_report(const Coverage *source, const Coverage *target, CheckResult *result);
// A sentence about a result's coverage. The caller frees it.
char *coverage_describe(const json_t *coverage);
