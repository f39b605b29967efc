// Our JSON files, and accessors that take a missing or mistyped member in their stride.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// An object whose "format" is one that this version reads.
json_t *file_read_json(const char *path, GError **error);
// For what a user writes: it need not state a format.
json_t *file_read_any_json(const char *path, int newest_format, GError **error);
bool file_write_json(const char *path, const json_t *json, GError **error);

// Never NULL for a non-NULL text: bytes that are not UTF-8 are replaced. NULL gives JSON's null.
json_t *json_text(const char *text);
// The string under `key`, or else NULL and "" respectively.
const char *json_text_at(const json_t *object, const char *key);
const char *text_or_empty(const json_t *object, const char *key);

// The number under `key`, or 0.
double number_at(const json_t *object, const char *key);
// A whole sum is stored as an integer.
void number_add(json_t *object, const char *key, double amount);
// Keeps the larger of the two.
void number_raise(json_t *object, const char *key, double least);
