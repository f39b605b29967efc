#include "core/support/json.h"

#include "core/support/error.h"
#include "core/support/file.h"

#include <math.h>

static const double largest_exact_integer = 0x1p53;

json_t *file_read_any_json(const char *path, int newest_format, GError **error) {
    g_autoptr(GString) text = file_read(path, error);
    if (!text)
        return NULL;
    json_error_t problem;
    g_autoptr(json_t) json = json_loadb(text->str, text->len, 0, &problem);
    if (!json)
        fail_with(error, ERROR_BAD_INPUT, "%s:%d:%d: error: %s", file_display_name(path),
                  problem.line, MAX(problem.column, 1), problem.text);
    else if (number_at(json, "format") > newest_format)
        fail_with(error, ERROR_BAD_INPUT,
                  "%s: error: format %g is from a newer wavecheck; this one reads format %d",
                  file_display_name(path), number_at(json, "format"), newest_format);
    else
        return g_steal_pointer(&json);
    return NULL;
}

json_t *file_read_json(const char *path, GError **error) {
    g_autoptr(json_t) json = file_read_any_json(path, 1, error);
    if (number_at(json, "format") >= 1)
        return g_steal_pointer(&json);
    fail_with(error, ERROR_BAD_INPUT, "%s: error: expected an object with \"format\": 1", path);
    return NULL;
}

bool file_write_json(const char *path, const json_t *json, GError **error) {
    char *dumped = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    g_autofree char *text = g_strconcat(dumped, "\n", NULL);
    free(dumped);
    return file_write(path, text, -1, error);
}

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *text_or_empty(const json_t *object, const char *key) {
    const char *text = json_text_at(object, key);
    return text ? text : "";
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

void number_add(json_t *object, const char *key, double amount) {
    double sum = number_at(object, key) + amount;
    bool is_whole = sum == floor(sum) && fabs(sum) < largest_exact_integer;
    json_object_set_new(object, key, is_whole ? json_integer((json_int_t)sum) : json_real(sum));
}

void number_raise(json_t *object, const char *key, double least) {
    number_add(object, key, fmax(0, least - number_at(object, key)));
}
