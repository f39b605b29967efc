#include "core/support/file.h"

#include "core/support/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FILE_SIZE_LIMIT = 1 << 30, READ_CHUNK = 1 << 16, OPEN_FOLDERS = 16 };

const char *file_display_name(const char *path) {
    return g_str_equal(path, "-") ? "<stdin>" : path;
}

static bool starts_with(const char *bytes, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

bool bytes_are_bitcode(const char *bytes, size_t size) {
    return starts_with(bytes, size, "BC\xc0\xde") || starts_with(bytes, size, "\xde\xc0\x17\x0b");
}

// Returns what went wrong, or NULL. Not g_file_get_contents(), which has no limit for a pipe.
static const char *read_to_end(FILE *stream, GString *into) {
    static const char too_large[] = "it is larger than the limit of 1 GiB";
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && status.st_size > FILE_SIZE_LIMIT)
        return too_large;
    g_autofree char *bytes = NULL;
    char chunk[READ_CHUNK];
    size_t size = 0, total = 0, got;
    // Unlike a GString, this reports a lack of memory.
    FILE *copy = open_memstream(&bytes, &size);
    while (copy && total <= FILE_SIZE_LIMIT && (got = fread(chunk, 1, sizeof chunk, stream))) {
        total += got;
        if (fwrite(chunk, 1, got, copy) != got)
            break;
    }
    const char *problem = total > FILE_SIZE_LIMIT ? too_large
                          : feof(stream)          ? NULL
                                                  : g_strerror(errno);
    if (copy)
        fclose(copy);
    if (!problem && size != total)
        return g_strerror(ENOMEM);
    g_string_append_len(into, bytes, problem ? 0 : (gssize)size);
    return problem;
}

static const char *normalise_text(GString *text) {
    if (starts_with(text->str, text->len, "\xff\xfe") ||
        starts_with(text->str, text->len, "\xfe\xff")) {
        gsize size = 0;
        g_autofree char *converted =
            g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (!converted)
            return "it starts as UTF-16 text, but is truncated or corrupt";
        g_string_append_len(g_string_truncate(text, 0), converted, (gssize)size);
    }
    if (starts_with(text->str, text->len, "\xef\xbb\xbf"))
        g_string_erase(text, 0, 3);
    if (!text->len || memchr(text->str, '\0', text->len))
        return NULL;
    if (text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    if (!memchr(text->str, '\r', text->len))
        return NULL;
    g_autoptr(GRegex) line_end = g_regex_new("\r+\n?", G_REGEX_RAW, 0, NULL);
    g_autofree char *unix_text = g_regex_replace_literal(line_end, text->str, -1, 0, "\n", 0, NULL);
    g_string_assign(text, unix_text);
    return NULL;
}

GString *file_read(const char *path, GError **error) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    bool is_stdin = g_str_equal(path, "-");
    FILE *stream = is_stdin ? stdin : fopen(path, "re");
    const char *problem = stream ? read_to_end(stream, bytes) : g_strerror(errno);
    if (stream && !is_stdin)
        fclose(stream);
    if (!problem && !bytes_are_bitcode(bytes->str, bytes->len))
        problem = normalise_text(bytes);
    if (!problem)
        return g_steal_pointer(&bytes);
    fail_with(error, ERROR_BAD_INPUT, "%s: error: cannot read the file: %s",
              file_display_name(path), problem);
    return NULL;
}

bool folder_make(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_with(error, ERROR_SYSTEM, "cannot make the folder '%s': %s", path,
                     g_strerror(errno));
}

static bool write_stream(FILE *stream, const char *bytes, size_t size) {
    return stream && fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0;
}

// A device or a pipe must be written to, not replaced.
static bool write_in_place(const char *path, const char *bytes, size_t size, GError **error) {
    FILE *stream = g_str_equal(path, "-") ? stdout : fopen(path, "we");
    bool written = write_stream(stream, bytes, size) ||
                   fail_with(error, ERROR_SYSTEM, "cannot write '%s': %s", path, g_strerror(errno));
    if (stream && stream != stdout)
        fclose(stream);
    return written;
}

bool file_write(const char *path, const char *bytes, gssize size, GError **error) {
    struct stat status;
    if (g_str_equal(path, "-") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
        g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/"))
        return write_in_place(path, bytes, size < 0 ? strlen(bytes) : (size_t)size, error);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) failure = NULL;
    if (!folder_make(folder, error))
        return false;
    // Consistent even across a power cut when it replaces a file; new files skip the fsync.
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, bytes, size, flags, 0666, &failure) ||
           fail_with(error, ERROR_SYSTEM, "%s", failure->message);
}

bool file_write_in(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, text, -1, error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *path, const char *suffix) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (name[0] != '.' && g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
