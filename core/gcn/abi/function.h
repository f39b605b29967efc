// A machine function together with what its IR, if there is any, says of how it is called.
#pragma once

#include "core/gcn/abi/signature.h"
#include "core/gcn/read/function.h"
#include "core/lower/ir/stand_in.h"

// One that the IR calls but has no body for.
typedef struct {
    StandIn stand_in;
    Signature signature;
} OutsideCallee;

typedef struct {
    MachineFunction *code;
    Signature signature;
    bool has_source;
    VEC(OutsideCallee) outside;
} GcnFunction;

// `source` may be NULL; it gives the request its processor and wave size. Fails as
// machine_function_read() does. The assembly must outlive the function, and that its programs.
GcnFunction *gcn_function_read(const Assembly *assembly, FunctionRequest request,
                               LLVMValueRef source, GError **error);
void gcn_function_free(GcnFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GcnFunction, gcn_function_free)

// NULL if the IR makes no such call. No name stands for a call through a pointer.
const OutsideCallee *gcn_outside_callee(const GcnFunction *function, const char *name);

static inline const Settings *gcn_settings(const GcnFunction *function) {
    return &function->code->descriptor.settings;
}
