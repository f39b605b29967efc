// Coverage of a packaged LLVM, which has no counters. Each block gets a breakpoint that removes
// itself when it is hit, so a worker soon runs at full speed. A function's blocks get theirs when
// it is first entered.
#pragma once

#include "fuzz/coverage/blocks.h"

// Sets the breakpoints of this process, unless it has them: those of a fork server's child would
// otherwise be hit again in each. If that cannot be done, blocks->obstacle says why.
void breakpoints_set(Blocks *blocks);

// Only what runs between these two counts, since the checker uses LLVM too.
void breakpoints_begin(void);

typedef struct {
    unsigned blocks; // that no worker had reached
    double seconds;  // spent on finding blocks
} Discovery;

Discovery breakpoints_end(void);
