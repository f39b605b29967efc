// Unwinding as plain control flow, so that no analysis needs to know of invoke. Each call that may
// unwind is followed by a branch:
//
//     %r = call @f()
//     %u = call {i1, ptr} @"wavecheck unwound"()      whether it unwound, and the exception
//     br %u.0, %unwinds, %returns
//
// %unwinds opens with a phi for the exception. It resumes, or else asks @"wavecheck dispatch" what
// the clauses of a landing pad make of the exception. No invoke and no landingpad is left.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#define UNWOUND_NAME "wavecheck unwound"
// {i1 enters, i32 selector} (ptr exception, i1 cleanup, clauses...)
#define DISPATCH_NAME "wavecheck dispatch"

bool has_landing_pad(LLVMValueRef function);
// Rewrites the functions, and those that they call, in their modules. None changes if one of
// those given has funclets, musttail, another exception than {ptr, i32}, or invokes an intrinsic.
void make_unwinding_explicit(const LLVMValueRef *functions, unsigned count);

// Whether such a branch follows the call.
bool is_caught_call(LLVMValueRef call);
// The phi for the exception of a caught call.
LLVMValueRef caught_exception(LLVMValueRef call);
// Whether only a `resume` can unwind out of the function.
bool catches_every_call(LLVMValueRef function);
