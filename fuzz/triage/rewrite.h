// How one program differs from another, by kinds of instruction.
#pragma once

#include "fuzz/triage/operations.h"

typedef enum {
    EDIT_REMOVED,
    EDIT_ADDED,
    EDIT_MOVED,   // to another block
    EDIT_CHANGED, // in its operands or flags
    EDIT_COUNT
} EditKind;

typedef struct {
    json_t *opcodes[EDIT_COUNT]; // sorted sets; of control flow, only what was changed
    unsigned roles[EDIT_COUNT];  // masks of Roles
    json_t *manners;             // of the changes: "+nsw", "constant", "operand", "order"
} Rewrite;

Rewrite rewrite_between(const Outline *before, const Outline *after);
// Whether blocks, edges or phis came or went.
bool rewrite_alters_control(const Rewrite *rewrite);

// {"removed": ["ashr"], "added": ["lshr"]}. What was merely changed is mostly a user of the rest,
// so unless `in_full` it is listed only if there is nothing else.
json_t *rewrite_to_json(const Rewrite *rewrite, bool in_full);

void rewrite_clear(Rewrite *rewrite);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rewrite, rewrite_clear)
