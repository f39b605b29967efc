// One check of each of several functions, in child processes, for the files of this folder.
#pragma once

#include "validator/module/session.h"

// Of the time that a function has left, if more stages may follow.
static const double stage_share = 0.5;

typedef struct {
    FunctionReport *report;
    LLVMValueRef source, target;
    double timeout;
} Task;

typedef struct Round Round;
struct Round {
    Session *session;
    const PassStage *stage;
    const Assembly *assembly;
    const GString *llc_input;
    const char *llc_args;
    // Runs in a child. A result without a reason means that there was nothing to check.
    void (*check)(const Round *round, const Task *task, const CheckOptions *options,
                  CheckResult *result);
    void (*record)(const Round *round, FunctionReport *report, CheckResult *result);
    double share; // of the time that a function has left
    VEC(Task) tasks;
    unsigned finished;
    GHashTable *held; // CheckResults by the function's name, while others may yet replace them
};

void add_task(Round *round, FunctionReport *report, LLVMValueRef source, LLVMValueRef target);
// Fails only if no process can be started.
bool run_round(Round *round, GError **error);

// session.c
void record_stage(const Round *round, FunctionReport *report, CheckResult *result);
void report_removal(Session *session, const FunctionPair *pair, const PassStage *stage);
// NULL if the function is already wrong, or not wanted.
FunctionReport *undecided_report(Session *session, const char *name);
