// One run of validate_inputs(): checks the functions of a stage in child processes, and folds the
// results into the reports.
#pragma once

#include "core/gcn/read/assembly.h"
#include "validator/module/match.h"
#include "validator/module/validation.h"

typedef struct {
    ValidationOptions options;
    Validation *validation;
    GHashTable *reports; // by name
    LLVMContextRef context;
    const Input *original;
    // More stages may follow, so one may use only half of the time that a function has left.
    bool shares_time;
    bool keeps_only_wrong; // another check of the same stage follows, which has the last word
} Session;

// Its report, made if need be; NULL if the user asked for another function.
FunctionReport *session_report(Session *session, const char *name);
// "@name what by pass", unless the user asked for another function. `pass` may be NULL.
void session_note(Session *session, const char *name, const char *what, const char *pass);
// Makes its verdict `unknown`, unless it is worse.
void session_leave_open(Session *session, const char *name, const char *why,
                        const PassStage *stage);
void session_check_symbols(Session *session, LLVMModuleRef before, LLVMModuleRef after,
                           const FunctionPairs *pairs, const PassStage *stage);

// These skip functions that are already wrong, and fail only if no process can be started.
bool session_check_pairs(Session *session, const FunctionPairs *pairs, const PassStage *stage,
                         GError **error);
// `reached` refines the pairs' sources. Those whose target is proved to refine it in turn are
// recorded, and moved past the end of `pairs`.
bool session_bridge_pairs(Session *session, LLVMModuleRef reached, FunctionPairs *pairs,
                          const PassStage *stage, GError **error);
bool session_check_assembly(Session *session, LLVMModuleRef module, const Assembly *assembly,
                            const PassStage *stage, GError **error);
void session_leave_unnamed(Session *session, const char *number, const PassStage *stage);
// For machine code that comes alone.
bool session_check_timing(Session *session, const Assembly *assembly, GError **error);
// Names the back-end pass at fault for each function that llc got wrong or left a timing hazard in.
bool session_blame_llc(Session *session, LLVMModuleRef module, const GString *input,
                       const char *llc_args, GError **error);
// Of each pair's target, or else its source.
bool session_check_hazards(Session *session, const FunctionPairs *pairs, GError **error);
// Adds the result of a hazard check, which it clears; `is_error` makes a hazard the verdict.
void session_record_hazards(Session *session, FunctionReport *report, CheckResult *result,
                            bool is_error);
