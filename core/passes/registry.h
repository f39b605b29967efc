// The built-in passes, by name.
#pragma once

#include "core/gcn/read/mir.h"
#include "core/passes/pass.h"

#include <glib.h>

// A pass with its parameters. It owns nothing, and can be copied.
typedef struct {
    const BuiltinPass *pass;
    unsigned options[MAX_PASS_OPTIONS];
} PassInvocation;

// Ends with NULL.
extern const BuiltinPass *const builtin_passes[];

// Whether an element of a pipeline is ours to parse: it starts with "wc-".
bool builtin_pass_claims(const char *text);
// Reads `name` or `name<flag;no-flag;limit=N>`. Errors list what is known.
bool builtin_pass_parse(const char *text, PassInvocation *invocation, GError **error);

// Tells whether anything changed. Skips declarations and `optnone` functions.
bool builtin_pass_run_on_module(const PassInvocation *invocation, LLVMModuleRef module);

// Runs a list of passes, separated by commas. Fails unless all are built in and take MIR.
bool builtin_pipeline_run_on_mir(const char *passes, MirModule *module, GError **error);
