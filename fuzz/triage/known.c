#include "fuzz/triage/known.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/install.h"
#include "core/support/json.h"
#include "core/support/vec.h"
#include "fuzz/finding/trial.h"
#include "fuzz/triage/identity.h"
#include "fuzz/triage/signature.h"
#include "validator/reduce/crash.h"

#include <llvm/Config/llvm-config.h>

typedef struct {
    char *name;
    Finding finding; // only a signature, for an entry with no folder
    // What became of the reproducer under the compilers that were last asked about.
    char *compilers;
    json_t *evidence; // NULL if it did not fail
} Entry;

struct KnownBugs {
    VEC(Entry) entries; // one for each example of a reproducer
};

void known_bugs_free(KnownBugs *bugs) {
    VEC_EACH (entry, bugs->entries) {
        g_free(entry->name);
        finding_clear(&entry->finding);
        g_free(entry->compilers);
        json_decref(entry->evidence);
    }
    VEC_FREE(bugs->entries);
    g_free(bugs);
}

// A user's list often starts as a copy of the shipped one.
static char *find_reproducer(const char *list, const char *name) {
    g_autofree char *beside = g_path_get_dirname(list), *shipped = install_find("crashes");
    const char *places[] = {beside, shipped};
    for (size_t i = 0; i < G_N_ELEMENTS(places) && places[i]; i++) {
        g_autofree char *path =
            g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(places[i], name, NULL);
        if (finding_exists(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool add_reproducer(KnownBugs *bugs, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = finding_with_examples(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        VEC_PUSH(bugs->entries, (Entry){.name = g_path_get_basename(folder)});
        if (!finding_read(paths->pdata[i], &VEC_LAST(bugs->entries).finding, error))
            return false;
    }
    return true;
}

static bool add_line(KnownBugs *bugs, const char *path, unsigned number, char *line,
                     GHashTable *folders, GError **error) {
    char *equals = strchr(line, '=');
    const char *signature = equals ? g_strstrip(equals + 1) : NULL;
    g_autofree char *name = g_strstrip(g_strndup(line, strcspn(line, "=")));
    g_autofree char *folder = *name ? find_reproducer(path, name) : NULL;
    if (!*name || (signature ? !signature_matches(signature, signature) : !folder))
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s:%u:1: error: expected NAME = KIND | PASS | CAUSE, or a finding's "
                         "folder",
                         path, number);
    if (folder)
        return !g_hash_table_add(folders, g_strdup(folder)) || add_reproducer(bugs, folder, error);
    VEC_PUSH(bugs->entries,
             (Entry){.name = g_steal_pointer(&name), .finding.signature = g_strdup(signature)});
    return true;
}

KnownBugs *known_bugs_read(const char *path, GError **error) {
    g_autoptr(GString) text = file_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(KnownBugs) bugs = g_new0(KnownBugs, 1);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line) && **line != '#' &&
            !add_line(bugs, path, line - lines + 1, *line, folders, error))
            return NULL;
    return g_steal_pointer(&bugs);
}

static bool may_be_same_crash(const Finding *one, const Finding *other) {
    g_autofree char *cause = crash_stated_cause(one->details ? one->details : "");
    g_autofree char *other_cause = crash_stated_cause(other->details ? other->details : "");
    return !g_strcmp0(cause, other_cause);
}

// A stack differs from build to build, so a crash is examined anew.
static json_t *evidence_under(const Finding *reproducer, const Toolchain *toolchain) {
    g_auto(TrialResult) trial = {0};
    if (!finding_fails_under(reproducer, toolchain, &trial))
        return NULL;
    if (reproducer->kind != FINDING_CRASH)
        return json_incref(reproducer->evidence);
    Subject subject = finding_subject(reproducer, toolchain);
    g_auto(Finding) today = {0};
    finding_from_trial(reproducer->before, &subject, &trial, &today);
    today.pass_at_fault = g_strdup(reproducer->pass_at_fault);
    finding_examine(&today);
    return json_incref(today.evidence);
}

static bool still_shows(Entry *entry, const Finding *finding, const Toolchain *toolchain) {
    g_autofree char *compilers = g_strjoin("\n", toolchain->opt ? toolchain->opt : "",
                                           toolchain->llc ? toolchain->llc : "", NULL);
    if (g_strcmp0(compilers, entry->compilers) != 0) {
        g_free(entry->compilers);
        json_decref(entry->evidence);
        entry->compilers = g_steal_pointer(&compilers);
        entry->evidence = evidence_under(&entry->finding, toolchain);
    }
    return json_equal(entry->evidence, finding->evidence);
}

// The major version that it was recorded with, or 0 for the linked one, of which evidence tells.
static unsigned long other_release(const Finding *reproducer) {
    unsigned long major = reproducer->compiler ? strtoul(reproducer->compiler, NULL, 10) : 0;
    return major == LLVM_VERSION_MAJOR ? 0 : major;
}

// Such a release is at hand as opt-N and llc-N, if the reproducer fails under those.
static bool fails_where_recorded(const Finding *reproducer, const Finding *finding) {
    unsigned long major = other_release(reproducer);
    if (!major || !finding_is_safe(finding))
        return true;
    g_autofree char *opt = g_strdup_printf("opt-%lu", major);
    g_autofree char *llc = g_strdup_printf("llc-%lu", major);
    Toolchain recorded = {.opt = opt, .llc = llc};
    return !finding_fails_under(reproducer, &recorded, NULL) ||
           finding_fails_under(finding, &recorded, NULL);
}

static bool is_that_bug(Entry *entry, const Finding *finding, const Toolchain *toolchain) {
    Finding *reproducer = &entry->finding;
    if (!findings_are_comparable(finding, reproducer) || !finding_is_safe(reproducer) ||
        (finding->kind == FINDING_CRASH && !may_be_same_crash(reproducer, finding)))
        return false;
    finding_examine(reproducer);
    return reproducer->is_regression == finding->is_regression &&
           (finding->kind == FINDING_CRASH || findings_are_one_bug(reproducer, finding)) &&
           still_shows(entry, finding, toolchain) && fails_where_recorded(reproducer, finding);
}

void known_bugs_set_apart(KnownBugs *bugs, Finding *finding) {
    const Finding *cleared_by = NULL;
    for (unsigned i = 0; bugs && i < bugs->entries.count; i++) {
        Finding *reproducer = &bugs->entries.at[i].finding;
        if (!other_release(reproducer) || !findings_are_comparable(finding, reproducer) ||
            !finding_is_safe(reproducer))
            continue;
        finding_examine(reproducer);
        if (!findings_are_one_bug(reproducer, finding))
            continue;
        if (fails_where_recorded(reproducer, finding))
            return;
        cleared_by = reproducer;
    }
    if (cleared_by)
        number_add(finding->evidence, "right_in_release", (double)other_release(cleared_by));
}

const char *known_bugs_excuse(KnownBugs *bugs, const Finding *finding, const Toolchain *toolchain) {
    if (!bugs || !finding->evidence)
        return NULL;
    // Examining a reproducer takes time, so those that look like it go first.
    for (int alike = 1; alike >= 0; alike--)
        VEC_EACH (entry, bugs->entries)
            if (entry->finding.before &&
                g_str_equal(entry->finding.signature, finding->signature) == alike &&
                is_that_bug(entry, finding, toolchain))
                return entry->name;
    // With no reproducer there is only the user's word, which cannot cover a regression.
    VEC_EACH (entry, bugs->entries)
        if (!entry->finding.before && !finding->is_regression &&
            signature_matches(entry->finding.signature, finding->signature))
            return entry->name;
    return NULL;
}

const char *known_bugs_lookalike(const KnownBugs *bugs, const char *signature) {
    for (unsigned i = 0; bugs && i < bugs->entries.count; i++)
        if (signature_matches(bugs->entries.at[i].finding.signature, signature))
            return bugs->entries.at[i].name;
    return NULL;
}

bool known_bugs_has(const KnownBugs *bugs, const char *name) {
    for (unsigned i = 0; bugs && i < bugs->entries.count; i++)
        if (!g_strcmp0(bugs->entries.at[i].name, name))
            return true;
    return false;
}
