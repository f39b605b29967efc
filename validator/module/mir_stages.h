// The checks that start from MIR, or from llc's dumps of it. Only bad input fails.
#pragma once

#include "validator/module/session.h"

// `second` is MIR or machine code.
bool validate_mir_pair(Session *session, const Input *first, const Input *second, GError **error);
// Runs the session's passes one by one.
bool validate_mir_passes(Session *session, const Input *input, GError **error);
// Checks each machine pass in what llc printed with -print-after-all or -print-changed.
bool validate_machine_dumps(Session *session, const Input *log, GError **error);

// The IR that stands for the MIR, as mir_stubs() makes it.
LLVMModuleRef mir_stub_module(const Assembly *mir, const char *name, LLVMContextRef context,
                              GError **error);
