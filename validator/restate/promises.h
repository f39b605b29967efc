// What a call promises is lost when its callee's body takes its place. That is harmless only if no
// run can break the promise.
#pragma once

#include "validator/check.h"

typedef struct {
    CheckOptions options; // for the proofs that callees keep their promises
    double deadline;
    GHashTable *keepers; // the callees that are known to
} PromiseJudge;

PromiseJudge promise_judge_begin(const CheckOptions *options);
void promise_judge_clear(PromiseJudge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PromiseJudge, promise_judge_clear)

// Whether an undefined run stays so, but for what whole_source() notes itself. The call must be in
// a copy of the module of `root`, which is the function that it is inlined into.
bool inlining_keeps_promises(PromiseJudge *judge, LLVMValueRef root, LLVMValueRef call);

// Whether a call of the target differs from what the source says of that callee only in ways that
// the two bodies decide. `earlier` is that callee in the source.
bool callee_is_declared_alike(LLVMValueRef call, LLVMValueRef earlier);

// Whether a loop of the callee has to end in `with` and not in `without`, one of which it is.
bool only_one_must_progress(LLVMValueRef callee, LLVMValueRef with, LLVMValueRef without);
// Whether a call in its body could free a `dereferenceable` argument, were that not ruled out.
bool may_free_dereferenceable(LLVMValueRef callee);
