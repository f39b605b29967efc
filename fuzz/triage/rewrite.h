// What a pass did to a reduced program. Signatures also hold what merely keeps the fault visible,
// so findings that differ in those may still be one rewrite.
#pragma once

// The kinds of instruction that went or moved, and of those that came, as "load => resize". NULL
// if none went, or if a side is not valid IR. The caller frees it.
char *rewrite_between(const char *before, const char *after);
