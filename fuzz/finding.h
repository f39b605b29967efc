// A finding and its folder: before.ll, after.ll or after.s, finding.json, README.md and test.ll.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef enum {
    FINDING_WRONG,
    FINDING_HAZARD,
    FINDING_CRASH,
    FINDING_INVALID_IR,
    FINDING_HANG,
    FINDING_KIND_COUNT
} FindingKind;

// Owns its members, of which all but `signature` and `before` may be NULL.
typedef struct {
    FindingKind kind;
    char *signature;      // equal for findings with one cause
    char *passes;         // the pipeline
    char *llc_args;       // if the assembly was checked; llc runs after `passes`
    char *cpu, *features; // that the pipeline ran with
    char *pass_at_fault;
    char *function;
    char *compiler; // its version, from toolchain_version()
    char *reason;   // one line
    char *details;  // the counterexample for a person, or what a crashing compiler printed
    char *known;    // the entry of the known-bug list that it matches
    json_t *witness, *hazards;
    json_t *extra; // an object of anything else worth keeping, such as the seed
    char *before;  // LLVM IR
    char *after;   // assembly if there are `llc_args`, else LLVM IR
} Finding;

const char *finding_kind_name(FindingKind kind);
// "after.ll" or "after.s".
const char *finding_after_name(const Finding *finding);
// A folder name such as "wrong-gvn-1a2b3c4d", from the signature. The caller frees it.
char *finding_id(const Finding *finding);

// A new folder appears whole or not at all. A folder that is empty or holds an earlier finding is
// written file by file; one that holds anything else is refused.
bool finding_save(const Finding *finding, const char *folder, GError **error);
bool finding_exists(const char *folder);
// Takes a folder or its finding.json. Refuses arguments that would make LLVM load code or write
// files, since a finding may come from anyone.
bool finding_load(const char *path, Finding *finding, GError **error);

void finding_clear(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)
