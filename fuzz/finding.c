#include "fuzz/finding.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/finding_driver.h"
#include "fuzz/finding_report.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stddef.h>

static const char *const kind_names[FINDING_KIND_COUNT] = {"wrong", "hazard", "crash", "invalid-ir",
                                                           "hang"};

typedef struct {
    const char *key;
    size_t offset;
} Field;

#define FIELD(name) {#name, offsetof(Finding, name)}
static const Field text_fields[] = {FIELD(signature), FIELD(passes),   FIELD(llc_args),
                                    FIELD(cpu),       FIELD(features), FIELD(pass_at_fault),
                                    FIELD(function),  FIELD(compiler), FIELD(reason),
                                    FIELD(details),   FIELD(known)};
static const Field json_fields[] = {FIELD(witness), FIELD(hazards), FIELD(extra)};
#define TEXT_FIELD(finding, i) G_STRUCT_MEMBER(char *, finding, text_fields[i].offset)
#define JSON_FIELD(finding, i) G_STRUCT_MEMBER(json_t *, finding, json_fields[i].offset)

const char *finding_kind_name(FindingKind kind) {
    return kind_names[kind];
}

const char *finding_after_name(const Finding *finding) {
    return finding->llc_args ? "after.s" : "after.ll";
}

char *finding_id(const Finding *finding) {
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, finding->signature, -1);
    const char *culprit = finding->pass_at_fault ? finding->pass_at_fault
                          : finding->llc_args    ? "llc"
                                                 : "opt";
    char *id = g_strdup_printf("%s-%.40s-%.8s", kind_names[finding->kind], culprit, hash);
    return g_strcanon(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
}

static json_t *finding_to_json(const Finding *finding) {
    json_t *json = json_pack("{si ss}", "format", 1, "kind", kind_names[finding->kind]);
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
    g_autofree char *json_path = g_build_filename(folder, "finding.json", NULL);
    g_autoptr(json_t) json = finding_to_json(finding);
    return file_write_in(folder, "before.ll", finding->before, error) &&
           write_or_remove(folder, "after.ll", finding->llc_args ? NULL : finding->after, error) &&
           write_or_remove(folder, "after.s", finding->llc_args ? finding->after : NULL, error) &&
           write_or_remove(folder, "driver.ll", driver, error) &&
           file_write_in(folder, "README.md", readme, error) &&
           file_write_in(folder, "test.ll", test, error) && file_write_json(json_path, json, error);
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

static bool save_in_new_folder(const Finding *finding, const char *folder, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *draft = g_build_filename(parent, ".draft-XXXXXX", NULL);
    if (!folder_make(parent, error))
        return false;
    if (!g_mkdtemp_full(draft, 0777))
        return fail_with(error, ERROR_SYSTEM, "cannot write in '%s': %s", parent,
                         g_strerror(errno));
    bool saved = write_files(finding, draft, error);
    if (saved && g_rename(draft, absolute) != 0) {
        int cause = errno;
        // Another worker may have saved the same finding meanwhile.
        saved = finding_exists(folder) ||
                fail_with(error, ERROR_SYSTEM, "cannot save a finding as '%s': %s", folder,
                          g_strerror(cause));
    }
    folder_remove(draft);
    return saved;
}

bool finding_save(const Finding *finding, const char *folder, GError **error) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return save_in_new_folder(finding, folder, error);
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
    // No path, no response file and no quoting.
    static const char plain_flags[] = "^[\\w,+= -]*$";
    static const char outside_flags[] =
        "(^| )--?(o|I[\\w-]*|load[\\w-]*|print-changed[\\w-]*|time-trace[\\w-]*|"
        "[\\w-]*(plugin|file|output|path|interactive)[\\w-]*|"
        "([\\w-]*-)?(dir|directory|exec-on|dot|view|save|write|log|graph)(-[\\w-]*)?)(=| |$)";
    static const char outside_passes[] = "(^|[,( ])((dot|view)-|insert-gcov-profiling)";
    if (finding->llc_args &&
        (!matches(plain_flags, finding->llc_args) || matches(outside_flags, finding->llc_args)))
        return "llc_args";
    if (finding->passes && (!matches("^[\\w<>(),;= -]+$", finding->passes) ||
                            matches(outside_passes, finding->passes)))
        return "passes";
    if (finding->cpu && !matches("^[\\w.-]+$", finding->cpu))
        return "cpu";
    return finding->features && !matches("^[\\w.,+-]*$", finding->features) ? "features" : NULL;
}

static bool finding_from_json(const json_t *json, Finding *finding, GError **error) {
    const char *kind = json_text_at(json, "kind");
    while (finding->kind < FINDING_KIND_COUNT && g_strcmp0(kind, kind_names[finding->kind]) != 0)
        finding->kind++;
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
    if (!finding->signature)
        return fail_with(error, ERROR_BAD_INPUT, "\"signature\" is missing");
    const char *unsafe = unsafe_field(finding);
    return !unsafe || fail_with(error, ERROR_BAD_INPUT,
                                "\"%s\" could make LLVM load code or write files; "
                                "if you trust it, give it to validate yourself",
                                unsafe);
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

bool finding_load(const char *path, Finding *finding, GError **error) {
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *json_path =
        is_folder ? g_build_filename(path, "finding.json", NULL) : g_strdup(path);
    g_auto(Finding) loaded = {0};
    g_autoptr(json_t) json = file_read_json(json_path, error);
    if (!json)
        return false;
    if (!finding_from_json(json, &loaded, error)) {
        g_prefix_error(error, "%s: error: ", json_path);
        return false;
    }
    if (!(loaded.before = read_member(folder, "before.ll", error)))
        return false;
    loaded.after = read_member(folder, finding_after_name(&loaded), NULL);
    *finding = loaded;
    loaded = (Finding){0};
    return true;
}

void finding_clear(Finding *finding) {
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++)
        g_free(TEXT_FIELD(finding, i));
    for (size_t i = 0; i < G_N_ELEMENTS(json_fields); i++)
        json_decref(JSON_FIELD(finding, i));
    g_free(finding->before);
    g_free(finding->after);
    *finding = (Finding){0};
}
