#include "fuzz/campaign/damage.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/triage/queue.h"

#include <errno.h>
#include <glib/gstdio.h>

bool file_is_of_newer_format(const char *path) {
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    g_autoptr(json_t) readable = file_read_any_json(path, 1, NULL);
    return json && !readable;
}

char *error_as_warning(const char *message) {
    GString *warning = g_string_new(message);
    g_string_replace(warning, ": error: ", ": warning: ", 1);
    return g_string_free(warning, FALSE);
}

bool damage_set_aside(const char *root, const char *path, const GError *problem,
                      GPtrArray *warnings, GError **error) {
    g_autofree char *folder = g_build_filename(root, "damaged", NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *place = g_build_filename(folder, name, NULL);
    for (unsigned number = 2; g_file_test(place, G_FILE_TEST_EXISTS); number++) {
        g_free(place);
        place = g_strdup_printf("%s/%s-%u", folder, name, number);
    }
    if (!folder_make(folder, error))
        return false;
    if (g_rename(path, place) != 0)
        return fail_with(error, ERROR_SYSTEM, "cannot move '%s' to '%s': %s", path, place,
                         g_strerror(errno));
    g_ptr_array_add(warnings,
                    g_strdup_printf("%s; it is set aside as %s", problem->message, place));
    return true;
}

static bool check_finding(const char *root, const char *path, GPtrArray *warnings, GError **error) {
    g_autofree char *json_path =
        g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "finding.json" : NULL, NULL);
    g_auto(Finding) finding = {0};
    g_autoptr(GError) problem = NULL;
    return finding_read(path, &finding, &problem) || file_is_of_newer_format(json_path) ||
           damage_set_aside(root, path, problem, warnings, error);
}

bool damage_sweep(const char *root, GPtrArray *warnings, GError **error) {
    g_autofree char *folder = g_build_filename(root, "findings", NULL);
    g_autoptr(GPtrArray) findings = folder_list(folder, "");
    g_autoptr(GPtrArray) paths = queue_list(root, NULL);
    for (unsigned i = 0; i < findings->len; i++) {
        g_autofree char *program = g_build_filename(findings->pdata[i], "before.ll", NULL);
        if (!finding_exists(findings->pdata[i]) && !g_file_test(program, G_FILE_TEST_EXISTS))
            continue;
        g_ptr_array_extend_and_steal(paths, finding_examples(findings->pdata[i]));
        g_ptr_array_add(paths, g_strdup(findings->pdata[i]));
    }
    for (unsigned i = 0; i < paths->len; i++)
        if (!check_finding(root, paths->pdata[i], warnings, error))
            return false;
    return true;
}
