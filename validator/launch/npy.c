#include "validator/launch/npy.h"

#include "core/support/error.h"

#include <stdint.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_AT = MAGIC_BYTES + 2 };

// The header is a Python dict. Returns what is wrong with it, or NULL.
static const char *read_header(const char *header, uint64_t *bytes) {
    g_autoptr(GRegex) pattern =
        g_regex_new("'descr': *'([<|=>])([biufcV])([0-9]+)'.*'fortran_order': *(True|False).*"
                    "'shape': *\\(([0-9, ]*)\\)",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, header, 0);
    if (g_strv_length(parts) < 6)
        return "its elements are not plain numbers";
    g_auto(GStrv) sizes = g_strsplit(parts[5], ",", -1);
    *bytes = g_ascii_strtoull(parts[3], NULL, 10);
    for (char **size = sizes; *size; size++)
        if (*g_strstrip(*size) &&
            !g_uint64_checked_mul(bytes, *bytes, g_ascii_strtoull(*size, NULL, 10)))
            return "its shape is too large";
    return *parts[1] == '>'   ? "it is big-endian"
           : *parts[4] == 'T' ? "it is in Fortran order; save numpy.ascontiguousarray() of it"
                              : NULL;
}

GBytes *array_file_read(const char *path, GBytes **prefix, GError **error) {
    g_autoptr(GError) failure = NULL;
    char *data;
    gsize size;
    if (!g_file_get_contents(path, &data, &size, &failure)) {
        fail_with(error, ERROR_BAD_INPUT, "witness: %s", failure->message);
        return NULL;
    }
    g_autoptr(GBytes) whole = g_bytes_new_take(data, size);
    if (size < MAGIC_BYTES || memcmp(data, magic, MAGIC_BYTES) != 0) {
        if (!g_str_has_suffix(path, ".npy") && !g_str_has_suffix(path, ".npz"))
            return g_steal_pointer(&whole);
        fail_with(error, ERROR_BAD_INPUT, "%s: error: it is not what numpy.save() writes", path);
        return NULL;
    }
    // The header's length has two bytes in version 1, and four after that.
    gsize start = LENGTH_AT + (size > LENGTH_AT && data[MAGIC_BYTES] > 1 ? 4 : 2), length = 0;
    for (gsize at = start; start <= size && at-- > LENGTH_AT;)
        length = length << 8 | (guint8)data[at];
    const char *fault = "it is cut short";
    uint64_t bytes = 0;
    if (start + length <= size) {
        g_autofree char *header = g_strndup(data + start, length);
        fault = read_header(header, &bytes);
        fault = fault || bytes <= size - start - length ? fault : "it is cut short";
    }
    if (!fault && prefix)
        *prefix = g_bytes_new_from_bytes(whole, 0, start + length);
    if (!fault)
        return g_bytes_new_from_bytes(whole, start + length, bytes);
    fail_with(error, ERROR_BAD_INPUT, "%s: error: %s", path, fault);
    return NULL;
}
