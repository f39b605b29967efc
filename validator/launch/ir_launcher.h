// Launches for two IR functions. Unlike a proof, they follow callees that have a body, and give the
// processor's buffer and matrix intrinsics their meaning.
#pragma once

#include "validator/launch/launcher.h"
#include "validator/machine/callees.h"

typedef struct {
    Launcher launcher;
    LowerOptions lowering;
    WholeSource sides[2]; // made when first needed, since most pairs are never launched
} IrLauncher;

IrLauncher ir_launcher(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                       LowerOptions lowering);
void ir_launcher_clear(IrLauncher *launcher);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IrLauncher, ir_launcher_clear)
