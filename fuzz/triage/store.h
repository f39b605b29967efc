// A folder of findings, one for a bug, with further examples under each. Several runs may add to
// it at once, and nothing in it is ever replaced.
#pragma once

#include "fuzz/finding/finding.h"

typedef struct Store Store;

// Of ROOT/findings. It knows of no finding until it is refreshed.
Store *store_new(const char *root);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)
// Takes note of the findings that have come since the last time.
void store_refresh(Store *store);

// The caller frees it.
char *store_path(const Store *store, const char *id);
// Whether any finding is of this kind.
bool store_has_kind(const Store *store, FindingKind kind);
// The ids, not copies, of the findings with its evidence, but for those in the set `skipped` (may
// be NULL). Examines either side if that is needed to tell.
GPtrArray *store_matches(Store *store, Finding *finding, GHashTable *skipped);
// `wanted`, or if that is taken, with a number after it. The caller frees it.
char *store_free_id(const Store *store, const char *wanted);

// Whether the finding in `folder`, or one of its examples, is this program in this pipeline.
bool examples_include(const char *folder, const Finding *finding);
// Whether it has all the examples of this very rewrite that are worth keeping.
bool examples_suffice(const char *folder, const Finding *finding);
// Where to keep the finding as an example of that one, or NULL if it adds nothing. The caller
// frees it.
char *example_path(const char *folder, const Finding *finding);
