#include "fuzz/campaign/import.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "fuzz/folder.h"

static bool add_example(const char *home, const char *from, const Finding *finding,
                        GError **error) {
    g_autofree char *path = example_path(home, finding);
    return !path || folder_copy(from, path, EXAMPLES_FOLDER, error);
}

static bool join(const char *home, const char *folder, const Finding *finding, GError **error) {
    if (!add_example(home, folder, finding, error))
        return false;
    g_autoptr(GPtrArray) paths = finding_examples(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        g_auto(Finding) example = {0};
        if (!finding_read(paths->pdata[i], &example, error) ||
            !add_example(home, paths->pdata[i], &example, error))
            return false;
    }
    return true;
}

static char *find_home(Store *store, const char *name, Finding *finding, GHashTable *closed,
                       bool *is_copy) {
    g_autofree char *namesake = store_path(store, name);
    if ((*is_copy = examples_include(namesake, finding)))
        return g_strdup(name);
    g_autoptr(GPtrArray) ids = store_matches(store, finding, closed);
    bool has_namesake = g_ptr_array_find_with_equal_func(ids, name, g_str_equal, NULL);
    return g_strdup(has_namesake ? name : ids->len ? ids->pdata[0] : NULL);
}

char *import_finding(Store *store, const char *folder, GHashTable *closed, bool *is_copy,
                     GError **error) {
    g_auto(Finding) finding = {0};
    if (!finding_read(folder, &finding, error))
        return NULL;
    g_autofree char *base = g_path_get_basename(folder), *name = g_utf8_make_valid(base, -1);
    g_autofree char *same = find_home(store, name, &finding, closed, is_copy);
    g_autofree char *id = same ? g_strdup(same) : store_free_id(store, name);
    g_autofree char *home = store_path(store, id);
    bool is_done = same ? join(home, folder, &finding, error)
                        : folder_copy(folder, home, NULL, error) == FOLDER_MADE ||
                              fail_with(error, ERROR_SYSTEM, "cannot make '%s'", home);
    return is_done ? g_steal_pointer(&id) : NULL;
}

GPtrArray *import_list_stranded(const char *root) {
    g_autofree char *work = g_build_filename(root, "work", NULL);
    g_autoptr(GPtrArray) slices = folder_list(work, "");
    GPtrArray *stranded = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < slices->len; i++) {
        g_autofree char *folder = g_build_filename(slices->pdata[i], "findings", NULL);
        g_autoptr(GPtrArray) paths = folder_list(folder, "");
        for (unsigned j = 0; j < paths->len; j++)
            if (!g_file_test(paths->pdata[j], G_FILE_TEST_IS_SYMLINK))
                g_ptr_array_add(stranded, g_strdup(paths->pdata[j]));
    }
    return stranded;
}
