#include "fuzz/folder.h"

#include "core/support/error.h"
#include "core/support/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

FolderOutcome folder_create(const char *path, FolderFiller *fill, const void *context,
                            GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *draft = g_build_filename(parent, ".draft-XXXXXX", NULL);
    if (!folder_make(parent, error))
        return FOLDER_FAILED;
    if (!g_mkdtemp_full(draft, 0777)) {
        fail_with(error, ERROR_SYSTEM, "cannot write in '%s': %s", parent, g_strerror(errno));
        return FOLDER_FAILED;
    }
    FolderOutcome outcome = fill(context, draft, error) ? FOLDER_MADE : FOLDER_FAILED;
    if (outcome == FOLDER_MADE && g_rename(draft, absolute) != 0) {
        outcome = errno == ENOTEMPTY || errno == EEXIST ? FOLDER_TAKEN : FOLDER_FAILED;
        if (outcome == FOLDER_FAILED)
            fail_with(error, ERROR_SYSTEM, "cannot make '%s': %s", path, g_strerror(errno));
    }
    folder_remove(draft);
    return outcome;
}

static bool copy_file(const char *from, const char *to, GError **error) {
    g_autofree char *bytes = NULL;
    gsize size;
    g_autoptr(GError) problem = NULL;
    if (!g_file_get_contents(from, &bytes, &size, &problem))
        return fail_with(error, ERROR_BAD_INPUT, "%s: error: %s", from, problem->message);
    return file_write(to, bytes, (gssize)size, error);
}

typedef struct {
    const char *from, *left_out;
} Copy;

static bool copy_entries(const void *context, const char *into, GError **error) {
    const Copy *copy = context;
    g_autoptr(GPtrArray) entries = folder_list(copy->from, "");
    for (unsigned i = 0; i < entries->len; i++) {
        const char *from = entries->pdata[i], *name = strrchr(from, '/') + 1;
        g_autofree char *to = g_build_filename(into, name, NULL);
        GStatBuf status;
        if (!g_strcmp0(name, copy->left_out))
            continue;
        // A link could bring in any file of this machine.
        if (g_lstat(from, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            return fail_with(error, ERROR_BAD_INPUT, "%s: error: it is not a plain file", from);
        if (S_ISDIR(status.st_mode)
                ? !folder_make(to, error) || !copy_entries(&(Copy){from, NULL}, to, error)
                : !copy_file(from, to, error))
            return false;
    }
    return true;
}

FolderOutcome folder_copy(const char *from, const char *to, const char *left_out, GError **error) {
    return folder_create(to, copy_entries, &(Copy){from, left_out}, error);
}

bool file_link_or_copy(const char *from, const char *to, GError **error) {
    return link(from, to) == 0 || errno == EEXIST || g_file_test(to, G_FILE_TEST_EXISTS) ||
           copy_file(from, to, error);
}
