#include "cli/witness_file.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "validator/witness.h"

// The first of `validate --json`'s functions that fits and has a witness.
static json_t *witness_of_function(const json_t *functions, const char *name) {
    size_t i;
    json_t *entry;
    json_array_foreach (functions, i, entry) {
        bool fits = !name || json_array_size(functions) == 1 ||
                    g_str_equal(text_or_empty(entry, "name"), name);
        if (fits && json_is_object(json_object_get(entry, "witness")))
            return json_object_get(entry, "witness");
    }
    return NULL;
}

static void locate_files(json_t *witness, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    const char *name;
    json_t *buffer;
    json_object_foreach (json_object_get(witness, "buffers"), name, buffer) {
        const char *file = json_text_at(buffer, "file");
        g_autofree char *found = file ? g_build_filename(folder, file, NULL) : NULL;
        if (file && !g_path_is_absolute(file))
            json_object_set_new(buffer, "file", json_text(found));
    }
}

json_t *witness_file_read(const char *path, const char *function, GError **error) {
    g_autoptr(json_t) json = file_read_any_json(path, LAUNCH_FORMAT, error);
    const json_t *functions = json_object_get(json, "functions");
    json_t *member = json_object_get(json, "witness");
    json_t *found = functions ? witness_of_function(functions, function) : member ? member : json;
    if (!json_is_object(found)) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: there is no witness in it",
                  file_display_name(path));
        return NULL;
    }
    locate_files(found, path);
    return json_incref(found);
}
