// A finding and its folder: before.ll, after.ll or after.s, finding.json, README.md and test.ll.
// One that blames a machine pass also has before.mir, after.mir and test.mir.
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
    char *signature;      // what it looks like; only `evidence` says what it is
    char *passes;         // the pipeline
    char *opt_args;       // more flags for it
    char *llc_args;       // if the assembly was checked; llc runs after `passes`
    char *cpu, *features; // that the pipeline ran with
    char *pass_at_fault;
    char *function;
    char *compiler; // its version, from toolchain_version()
    char *reason;   // one line
    char *details;  // the counterexample for a person, or what a crashing compiler printed
    char *known;    // the entry of the known-bug list that it matches
    char *job;      // of the campaign that found it
    bool is_unreduced, is_regression;
    json_t *evidence; // equal for findings of one bug
    json_t *rewrite;  // all that the compiler did, of which the evidence may hold a part
    json_t *witness, *hazards;
    json_t *extra;                // an object of anything else worth keeping, such as the seed
    char *before;                 // LLVM IR
    char *after;                  // assembly if there are `llc_args`, else LLVM IR
    char *mir_before, *mir_after; // around the machine pass at fault
} Finding;

#define EXAMPLES_FOLDER "examples"

const char *finding_kind_name(FindingKind kind);
// FINDING_KIND_COUNT if there is none of that name.
FindingKind finding_kind_named(const char *name);
// "after.ll" or "after.s".
const char *finding_after_name(const Finding *finding);
// The AMD processor that its flags or its code name, or NULL. The caller frees it.
char *finding_processor(const Finding *finding);
// A folder name such as "wrong-gvn-1a2b3c4d", from the evidence or else the signature. The caller
// frees it.
char *finding_id(const Finding *finding);

// A new folder appears whole or not at all. A folder that is empty or holds an earlier finding is
// written file by file; one that holds anything else is refused.
bool finding_save(const Finding *finding, const char *folder, GError **error);
// One JSON file, with the program and the output inside.
bool finding_save_packed(const Finding *finding, const char *path, GError **error);
// Notes the evidence of a finding that was saved without, and leaves its other files alone.
bool finding_save_evidence(const Finding *finding, const char *folder, GError **error);
bool finding_exists(const char *folder);
// The paths of its further examples, which are findings too.
GPtrArray *finding_examples(const char *folder);
// The same, after its own.
GPtrArray *finding_with_examples(const char *folder);

// Takes a folder, its finding.json or a packed finding.
bool finding_read(const char *path, Finding *finding, GError **error);
// False if its arguments would make LLVM load code or write files: a finding may come from anyone.
bool finding_is_safe(const Finding *finding);
// Reads one that is to be run, and so refuses one that is not safe.
bool finding_load(const char *path, Finding *finding, GError **error);

void finding_clear(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)
