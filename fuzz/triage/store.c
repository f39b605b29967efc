#include "fuzz/triage/store.h"

#include "core/support/file.h"
#include "fuzz/triage/identity.h"

// Beyond the first few, an example is kept only if its rewrite differs from the others'.
enum { FEW_EXAMPLES = 2, MOST_EXAMPLES = 8 };

struct Store {
    char *folder;
    GHashTable *by_id; // of Findings, with only what tells one from another
};

static void summary_free(void *summary) {
    finding_clear(summary);
    g_free(summary);
}

Store *store_new(const char *root) {
    Store *store = g_new(Store, 1);
    *store = (Store){g_build_filename(root, "findings", NULL),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, summary_free)};
    return store;
}

void store_free(Store *store) {
    g_free(store->folder);
    g_hash_table_unref(store->by_id);
    g_free(store);
}

void store_refresh(Store *store) {
    g_autoptr(GDir) folder = g_dir_open(store->folder, 0, NULL);
    for (const char *id; folder && (id = g_dir_read_name(folder));) {
        if (*id == '.' || g_hash_table_contains(store->by_id, id))
            continue;
        g_autofree char *path = store_path(store, id);
        g_auto(Finding) finding = {0};
        if (!finding_read(path, &finding, NULL))
            continue;
        Finding summary = {.kind = finding.kind,
                           .is_unreduced = finding.is_unreduced,
                           .is_regression = finding.is_regression,
                           .llc_args = g_steal_pointer(&finding.llc_args),
                           .pass_at_fault = g_steal_pointer(&finding.pass_at_fault),
                           .evidence = g_steal_pointer(&finding.evidence)};
        g_hash_table_insert(store->by_id, g_strdup(id), g_memdup2(&summary, sizeof summary));
    }
}

char *store_path(const Store *store, const char *id) {
    return g_build_filename(store->folder, id, NULL);
}

static gboolean is_of_kind(void *id G_GNUC_UNUSED, void *data, void *kind) {
    const Finding *summary = data;
    return !summary->is_unreduced && summary->kind == *(FindingKind *)kind;
}

bool store_has_kind(const Store *store, FindingKind kind) {
    return g_hash_table_find(store->by_id, is_of_kind, &kind);
}

// An older wavecheck saved no evidence.
static void examine_stored(const Store *store, const char *id, Finding *summary) {
    g_autofree char *path = store_path(store, id);
    g_auto(Finding) finding = {0};
    if (!finding_load(path, &finding, NULL))
        return;
    if (!finding.evidence) {
        finding_examine(&finding);
        finding_save_evidence(&finding, path, NULL);
    }
    summary->evidence = g_steal_pointer(&finding.evidence);
}

static int compare_ids(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

GPtrArray *store_matches(Store *store, Finding *finding, GHashTable *skipped) {
    GPtrArray *ids = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, store->by_id);
    for (void *id, *data; g_hash_table_iter_next(&all, &id, &data);) {
        Finding *summary = data;
        if ((skipped && g_hash_table_contains(skipped, id)) ||
            !findings_are_comparable(finding, summary))
            continue;
        if (!finding->evidence && finding_is_safe(finding))
            finding_examine(finding);
        if (!summary->evidence)
            examine_stored(store, id, summary);
        if (findings_are_one_bug(finding, summary))
            g_ptr_array_add(ids, id);
    }
    g_ptr_array_sort(ids, compare_ids);
    return ids;
}

char *store_free_id(const Store *store, const char *wanted) {
    for (unsigned number = 1;; number++) {
        g_autofree char *id =
            number == 1 ? g_strdup(wanted) : g_strdup_printf("%s-%u", wanted, number);
        g_autofree char *path = store_path(store, id);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&id);
    }
}

typedef struct {
    unsigned count; // beside the first
    bool has_program, has_rewrite;
} Examples;

static Examples compare_with_examples(const char *folder, const Finding *finding) {
    g_autoptr(GPtrArray) paths = finding_with_examples(folder);
    Examples examples = {.count = paths->len - 1};
    for (unsigned i = 0; i < paths->len; i++) {
        g_auto(Finding) example = {0};
        if (!finding_read(paths->pdata[i], &example, NULL))
            continue;
        examples.has_rewrite |=
            example.rewrite == finding->rewrite || json_equal(example.rewrite, finding->rewrite);
        examples.has_program |= example.kind == finding->kind &&
                                g_str_equal(example.before, finding->before) &&
                                !g_strcmp0(example.after, finding->after) &&
                                !g_strcmp0(example.passes, finding->passes) &&
                                !g_strcmp0(example.llc_args, finding->llc_args);
    }
    return examples;
}

bool examples_include(const char *folder, const Finding *finding) {
    return compare_with_examples(folder, finding).has_program;
}

bool examples_suffice(const char *folder, const Finding *finding) {
    Examples examples = compare_with_examples(folder, finding);
    return examples.has_rewrite && examples.count >= FEW_EXAMPLES;
}

char *example_path(const char *folder, const Finding *finding) {
    Examples examples = compare_with_examples(folder, finding);
    if (examples.has_program ||
        examples.count >= (examples.has_rewrite ? FEW_EXAMPLES : MOST_EXAMPLES))
        return NULL;
    g_autofree char *identity = g_strconcat(finding->before, finding->passes ? finding->passes : "",
                                            finding->llc_args ? finding->llc_args : "",
                                            finding->after ? finding->after : "", NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%s/" EXAMPLES_FOLDER "/%.8s", folder, hash);
}
