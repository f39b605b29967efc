#include "fuzz/finding/finding.h"

#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/finding/driver.h"
#include "fuzz/finding/mir.h"
#include "fuzz/finding/report.h"
#include "fuzz/folder.h"

#include <glib/gstdio.h>
#include <stddef.h>

static const char *const kind_names[FINDING_KIND_COUNT] = {"wrong", "hazard", "crash", "invalid-ir",
                                                           "hang"};

static const char EVIDENCE_FILE[] = "evidence.json";

typedef struct {
    const char *key;
    size_t offset;
} Field;

#define FIELD(name) {#name, offsetof(Finding, name)}
static const Field text_fields[] = {
    FIELD(signature),     FIELD(passes),   FIELD(llc_args), FIELD(cpu),    FIELD(features),
    FIELD(pass_at_fault), FIELD(function), FIELD(compiler), FIELD(reason), FIELD(details),
    FIELD(known),         FIELD(job),      FIELD(opt_args)};
static const Field json_fields[] = {FIELD(evidence), FIELD(rewrite), FIELD(witness), FIELD(hazards),
                                    FIELD(extra)};
#define TEXT_FIELD(finding, i) G_STRUCT_MEMBER(char *, finding, text_fields[i].offset)
#define JSON_FIELD(finding, i) G_STRUCT_MEMBER(json_t *, finding, json_fields[i].offset)

const char *finding_kind_name(FindingKind kind) {
    return kind_names[kind];
}

FindingKind finding_kind_named(const char *name) {
    FindingKind kind = 0;
    while (kind < FINDING_KIND_COUNT && g_strcmp0(name, kind_names[kind]) != 0)
        kind++;
    return kind;
}

const char *finding_after_name(const Finding *finding) {
    return finding->llc_args ? "after.s" : "after.ll";
}

char *finding_id(const Finding *finding) {
    char *evidence = finding->evidence ? json_dumps(finding->evidence, JSON_SORT_KEYS) : NULL;
    g_autofree char *hash = g_compute_checksum_for_string(
        G_CHECKSUM_SHA256, evidence ? evidence : finding->signature, -1);
    free(evidence);
    const char *pass =
        finding->evidence ? json_text_at(finding->evidence, "pass") : finding->pass_at_fault;
    const char *culprit = pass ? pass : finding->llc_args ? "llc" : "opt";
    char *id = g_strdup_printf("%s-%.40s-%.8s", kind_names[finding->kind], culprit, hash);
    return g_strcanon(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
}

char *finding_processor(const Finding *finding) {
    g_autoptr(GRegex) regex = g_regex_new(
        "(-mcpu[= ]|\\.amdgcn_target \".*-|\"target-cpu\"=\"|^)\\Kgfx\\w+", G_REGEX_RAW, 0, NULL);
    const char *const places[] = {finding->llc_args, finding->cpu, finding->after, finding->before};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (places[i] && g_regex_match(regex, places[i], 0, &match))
            return g_match_info_fetch(match, 0);
    }
    return NULL;
}

static json_t *finding_to_json(const Finding *finding) {
    json_t *json =
        json_pack("{si ss sb sb}", "format", 1, "kind", kind_names[finding->kind], "reduced",
                  !finding->is_unreduced, "regression", finding->is_regression);
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++)
        json_object_set_new(json, text_fields[i].key, json_text(TEXT_FIELD(finding, i)));
    for (size_t i = 0; i < G_N_ELEMENTS(json_fields); i++)
        json_object_set(json, json_fields[i].key,
                        JSON_FIELD(finding, i) ? JSON_FIELD(finding, i) : json_null());
    return json;
}

// An earlier finding in the folder may have had a file that this one has not.
static bool write_or_remove(const char *folder, const char *name, const char *text,
                            GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!text)
        g_unlink(path);
    return !text || file_write(path, text, -1, error);
}

static bool write_files(const Finding *finding, const char *folder, GError **error) {
    g_autofree char *driver = finding_driver(finding);
    g_autofree char *readme = finding_bug_report(finding, driver),
                    *test = finding_lit_test(finding);
    g_autofree char *mir_test = finding_mir_test(finding);
    g_autofree char *json_path = g_build_filename(folder, "finding.json", NULL);
    g_autoptr(json_t) json = finding_to_json(finding);
    return file_write_in(folder, "before.ll", finding->before, error) &&
           write_or_remove(folder, "after.ll", finding->llc_args ? NULL : finding->after, error) &&
           write_or_remove(folder, "after.s", finding->llc_args ? finding->after : NULL, error) &&
           write_or_remove(folder, "before.mir", finding->mir_before, error) &&
           write_or_remove(folder, "after.mir", finding->mir_after, error) &&
           write_or_remove(folder, "test.mir", mir_test, error) &&
           write_or_remove(folder, "driver.ll", driver, error) &&
           file_write_in(folder, "README.md", readme, error) &&
           file_write_in(folder, "test.ll", test, error) && file_write_json(json_path, json, error);
}

bool finding_save_packed(const Finding *finding, const char *path, GError **error) {
    g_autoptr(json_t) json = finding_to_json(finding);
    json_object_set_new(json, "before", json_text(finding->before));
    json_object_set_new(json, "after", json_text(finding->after));
    json_object_set_new(json, "mir_before", json_text(finding->mir_before));
    json_object_set_new(json, "mir_after", json_text(finding->mir_after));
    return file_write_json(path, json, error);
}

bool finding_save_evidence(const Finding *finding, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, EVIDENCE_FILE, NULL);
    g_autoptr(json_t) json =
        json_pack("{si sO sO? sb}", "format", 1, "evidence", finding->evidence, "rewrite",
                  finding->rewrite, "regression", finding->is_regression);
    return file_write_json(path, json, error);
}

GPtrArray *finding_examples(const char *folder) {
    g_autofree char *examples = g_build_filename(folder, EXAMPLES_FOLDER, NULL);
    GPtrArray *paths = folder_list(examples, "");
    for (unsigned i = paths->len; i--;)
        if (!finding_exists(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

GPtrArray *finding_with_examples(const char *folder) {
    GPtrArray *paths = finding_examples(folder);
    g_ptr_array_insert(paths, 0, g_strdup(folder));
    return paths;
}

bool finding_exists(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "finding.json", NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool holds_our_finding(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "finding.json", NULL);
    g_autoptr(json_t) json = file_read_json(path, NULL);
    return json_text_at(json, "kind") && json_text_at(json, "signature");
}

static bool fill_folder(const void *finding, const char *draft, GError **error) {
    return write_files(finding, draft, error);
}

bool finding_save(const Finding *finding, const char *folder, GError **error) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return folder_create(folder, fill_folder, finding, error) != FOLDER_FAILED;
    g_autoptr(GPtrArray) entries = folder_list(folder, "");
    if (entries->len && !holds_our_finding(folder))
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: it holds files that are not a finding of this wavecheck; give "
                         "an empty or a new folder",
                         folder);
    return write_files(finding, folder, error);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

// Returns the field that is not safe to hand to LLVM, or NULL.
static const char *unsafe_field(const Finding *finding) {
    if (finding->llc_args && !toolchain_flags_are_safe(finding->llc_args))
        return "llc_args";
    if (finding->opt_args && !toolchain_flags_are_safe(finding->opt_args))
        return "opt_args";
    if (finding->passes && !pipeline_is_safe(finding->passes))
        return "passes";
    if (finding->cpu && !matches("^[\\w.-]+$", finding->cpu))
        return "cpu";
    return finding->features && !matches("^[\\w.,+-]*$", finding->features) ? "features" : NULL;
}

bool finding_is_safe(const Finding *finding) {
    return !unsafe_field(finding);
}

static bool finding_from_json(const json_t *json, Finding *finding, GError **error) {
    finding->kind = finding_kind_named(json_text_at(json, "kind"));
    if (finding->kind == FINDING_KIND_COUNT)
        return fail_with(error, ERROR_BAD_INPUT,
                         "\"kind\" must be wrong, hazard, crash, invalid-ir or hang");
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        const json_t *value = json_object_get(json, text_fields[i].key);
        if (value && !json_is_null(value) && !json_is_string(value))
            return fail_with(error, ERROR_BAD_INPUT, "\"%s\" must be a string", text_fields[i].key);
        TEXT_FIELD(finding, i) = g_strdup(json_string_value(value));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(json_fields); i++) {
        json_t *value = json_object_get(json, json_fields[i].key);
        JSON_FIELD(finding, i) = json_is_null(value) ? NULL : json_incref(value);
    }
    finding->is_unreduced = json_is_false(json_object_get(json, "reduced"));
    finding->is_regression = json_is_true(json_object_get(json, "regression"));
    finding->before = g_strdup(json_text_at(json, "before"));
    finding->after = g_strdup(json_text_at(json, "after"));
    finding->mir_before = g_strdup(json_text_at(json, "mir_before"));
    finding->mir_after = g_strdup(json_text_at(json, "mir_after"));
    return finding->signature || fail_with(error, ERROR_BAD_INPUT, "\"signature\" is missing");
}

static char *read_member(const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: the finding has no %s", folder, name);
        return NULL;
    }
    GString *text = file_read(path, error);
    return text ? g_string_free(text, FALSE) : NULL;
}

static char *json_path_of(const char *path) {
    return g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "finding.json" : NULL,
                            NULL);
}

static void add_noted_evidence(json_t *json, const char *folder) {
    static const char *const keys[] = {"evidence", "rewrite", "regression"};
    g_autofree char *path = g_build_filename(folder, EVIDENCE_FILE, NULL);
    g_autoptr(json_t) noted = file_read_json(path, NULL);
    for (size_t i = 0; noted && i < G_N_ELEMENTS(keys); i++)
        json_object_set(json, keys[i], json_object_get(noted, keys[i]));
}

bool finding_read(const char *path, Finding *finding, GError **error) {
    g_autofree char *json_path = json_path_of(path), *folder = g_path_get_dirname(json_path);
    g_auto(Finding) loaded = {0};
    g_autoptr(json_t) json = file_read_json(json_path, error);
    if (!json)
        return false;
    if (!json_is_object(json_object_get(json, "evidence")))
        add_noted_evidence(json, folder);
    if (!finding_from_json(json, &loaded, error)) {
        g_prefix_error(error, "%s: error: ", json_path);
        return false;
    }
    if (!loaded.before) {
        if (!(loaded.before = read_member(folder, "before.ll", error)))
            return false;
        g_free(loaded.after);
        loaded.after = read_member(folder, finding_after_name(&loaded), NULL);
        g_free(loaded.mir_before);
        g_free(loaded.mir_after);
        loaded.mir_before = read_member(folder, "before.mir", NULL);
        loaded.mir_after = read_member(folder, "after.mir", NULL);
    }
    *finding = loaded;
    loaded = (Finding){0};
    return true;
}

bool finding_load(const char *path, Finding *finding, GError **error) {
    if (!finding_read(path, finding, error))
        return false;
    const char *unsafe = unsafe_field(finding);
    if (!unsafe)
        return true;
    g_autofree char *json_path = json_path_of(path);
    finding_clear(finding);
    return fail_with(error, ERROR_BAD_INPUT,
                     "%s: error: \"%s\" could make LLVM load code or write files; "
                     "if you trust it, give it to validate yourself",
                     json_path, unsafe);
}

void finding_clear(Finding *finding) {
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++)
        g_free(TEXT_FIELD(finding, i));
    for (size_t i = 0; i < G_N_ELEMENTS(json_fields); i++)
        json_decref(JSON_FIELD(finding, i));
    g_free(finding->before);
    g_free(finding->after);
    g_free(finding->mir_before);
    g_free(finding->mir_after);
    *finding = (Finding){0};
}
