// The list of bugs that do not fail a run.
#pragma once

#include "core/llvm/toolchain.h"
#include "fuzz/finding/finding.h"

typedef struct KnownBugs KnownBugs;

// Lines of "NAME" or "NAME = SIGNATURE", blank lines and "#" comments. A NAME leads to a finding,
// its reproducer, beside the list or among those that wavecheck ships.
KnownBugs *known_bugs_read(const char *path, GError **error);
void known_bugs_free(KnownBugs *bugs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownBugs, known_bugs_free)

// `bugs` may be NULL in these.

// If an examined finding has an entry's evidence, but the LLVM that the entry was recorded with
// gets it right, its evidence says so from now on. It then cannot join a finding of that bug.
void known_bugs_set_apart(KnownBugs *bugs, Finding *finding);
// The name of the entry that is this very bug, or NULL. The finding must be examined, and fail
// under the toolchain, which may be run.
const char *known_bugs_excuse(KnownBugs *bugs, const Finding *finding, const Toolchain *toolchain);
// The name of one with this signature, which excuses nothing; or NULL.
const char *known_bugs_lookalike(const KnownBugs *bugs, const char *signature);
bool known_bugs_has(const KnownBugs *bugs, const char *name);
