// What a machine pass changed in one function, cut down to what a wrong value depends on.
#pragma once

#include "core/gcn/read/mir.h"

#include <jansson.h>

typedef struct {
    char *text;      // lines that start with "-" or "+"
    json_t *rewrite; // {"removed": [...], "added": [...], "changed": [...]}: kinds of opcodes
} MirDiff;

// `before` may be NULL. `lines` is an array of those of `after` that matter; without it, or if none
// of them changed, all do.
MirDiff mir_diff(const MirFunction *before, const MirFunction *after, const json_t *lines);
void mir_diff_clear(MirDiff *diff);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MirDiff, mir_diff_clear)
