#include "core/compare/comparison.h"

#include "core/support/json.h"

#include <stdlib.h>
#include <string.h>

static const char *const measures[] = {"instructions", "sgprs", "vgprs"};
enum { MEASURE_COUNT = G_N_ELEMENTS(measures) };

typedef struct {
    json_int_t before, after;
} Change;

struct Comparison {
    json_int_t files, functions;
    Change totals[MEASURE_COUNT];
    GHashTable *mnemonics;         // of Change
    GPtrArray *changed, *failures; // of JSON objects
};

static void release_json(void *json) {
    json_decref(json);
}

Comparison *comparison_new(void) {
    Comparison *comparison = g_new0(Comparison, 1);
    comparison->mnemonics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    comparison->changed = g_ptr_array_new_with_free_func(release_json);
    comparison->failures = g_ptr_array_new_with_free_func(release_json);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    g_hash_table_unref(comparison->mnemonics);
    g_ptr_array_unref(comparison->changed);
    g_ptr_array_unref(comparison->failures);
    g_free(comparison);
}

static json_int_t integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static json_t *change_to_json(Change change) {
    return json_pack("{sI sI sI}", "delta", change.after - change.before, "before", change.before,
                     "after", change.after);
}

static void add_mnemonics(Comparison *comparison, const json_t *function, bool is_after) {
    const char *mnemonic;
    json_t *count;
    json_object_foreach (json_object_get(function, "mnemonics"), mnemonic, count) {
        Change *change = g_hash_table_lookup(comparison->mnemonics, mnemonic);
        if (!change)
            g_hash_table_insert(comparison->mnemonics, g_strdup(mnemonic),
                                change = g_new0(Change, 1));
        *(is_after ? &change->after : &change->before) += json_integer_value(count);
    }
}

// A function that one build lacks is NULL there, and counts as empty.
static void add_function(Comparison *comparison, const char *file, const char *name,
                         const json_t *before, const json_t *after) {
    comparison->functions++;
    add_mnemonics(comparison, before, false);
    add_mnemonics(comparison, after, true);
    g_autoptr(json_t) row = json_pack("{so ss}", "file", json_text(file), "function", name);
    for (unsigned index = 0; index < MEASURE_COUNT; index++) {
        Change change = {integer_at(before, measures[index]), integer_at(after, measures[index])};
        comparison->totals[index].before += change.before;
        comparison->totals[index].after += change.after;
        json_object_set_new(row, measures[index], change_to_json(change));
    }
    if (g_strcmp0(json_text_at(before, "digest"), json_text_at(after, "digest")) != 0)
        g_ptr_array_add(comparison->changed, g_steal_pointer(&row));
}

void comparison_add(Comparison *comparison, const char *file, json_t *before, json_t *after) {
    comparison->files++;
    const char *name;
    json_t *function;
    json_object_foreach (before, name, function) {
        add_function(comparison, file, name, function, json_object_get(after, name));
    }
    json_object_foreach (after, name, function) {
        if (!json_object_get(before, name))
            add_function(comparison, file, name, NULL, function);
    }
}

void comparison_add_failure(Comparison *comparison, const char *file, const char *message) {
    g_ptr_array_add(comparison->failures,
                    json_pack("{so so}", "file", json_text(file), "message", json_text(message)));
}

static int order_numbers(json_int_t one, json_int_t other) {
    return (one > other) - (one < other);
}

static int order_texts(const void *one, const void *other, const char *key) {
    return g_strcmp0(json_text_at(*(json_t *const *)one, key),
                     json_text_at(*(json_t *const *)other, key));
}

static int by_file(const void *one, const void *other) {
    int order = order_texts(one, other, "file");
    return order ? order : order_texts(one, other, "function");
}

static int by_movement(const void *one, const void *other) {
    for (unsigned index = 0; index < MEASURE_COUNT; index++) {
        json_int_t first =
            integer_at(json_object_get(*(json_t *const *)one, measures[index]), "delta");
        json_int_t second =
            integer_at(json_object_get(*(json_t *const *)other, measures[index]), "delta");
        if (llabs(first) != llabs(second))
            return order_numbers(llabs(second), llabs(first));
    }
    return by_file(one, other);
}

static int by_delta(const void *one, const void *other) {
    int order = order_numbers(integer_at(*(json_t *const *)one, "delta"),
                              integer_at(*(json_t *const *)other, "delta"));
    return order ? order : order_texts(one, other, "mnemonic");
}

static json_t *sorted_array(GPtrArray *rows, GCompareFunc order, unsigned limit) {
    g_ptr_array_sort(rows, order);
    json_t *array = json_array();
    for (unsigned index = 0; index < MIN(rows->len, limit); index++)
        json_array_append(array, rows->pdata[index]);
    return array;
}

json_t *comparison_to_json(Comparison *comparison, unsigned top) {
    g_autoptr(GPtrArray) mnemonics = g_ptr_array_new_with_free_func(release_json);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, comparison->mnemonics);
    for (void *name, *change; g_hash_table_iter_next(&iterator, &name, &change);) {
        json_t *row = json_pack("{ss}", "mnemonic", name);
        json_object_update_new(row, change_to_json(*(Change *)change));
        g_ptr_array_add(mnemonics, row);
    }
    json_t *report =
        json_pack("{si sI sI sI}", "format", 1, "files", comparison->files, "functions",
                  comparison->functions, "changed_functions", (json_int_t)comparison->changed->len);
    for (unsigned index = 0; index < MEASURE_COUNT; index++)
        json_object_set_new(report, measures[index], change_to_json(comparison->totals[index]));
    json_object_set_new(report, "mnemonics", sorted_array(mnemonics, by_delta, G_MAXUINT));
    json_object_set_new(report, "moved_most", sorted_array(comparison->changed, by_movement, top));
    json_object_set_new(report, "failures", sorted_array(comparison->failures, by_file, G_MAXUINT));
    return report;
}

static void print_change(FILE *stream, const json_t *change, const char *label) {
    fprintf(stream, "%+7lld %9lld %9lld  %s\n", integer_at(change, "delta"),
            integer_at(change, "before"), integer_at(change, "after"), label);
}

void comparison_print(const json_t *report, FILE *stream) {
    fprintf(stream, "%lld of %lld functions changed, in %lld file%s\n\n",
            integer_at(report, "changed_functions"), integer_at(report, "functions"),
            integer_at(report, "files"), integer_at(report, "files") == 1 ? "" : "s");
    fprintf(stream, "%7s %9s %9s\n", "delta", "before", "after");
    size_t index;
    json_t *row;
    json_array_foreach (json_object_get(report, "mnemonics"), index, row) {
        if (integer_at(row, "delta"))
            print_change(stream, row, json_text_at(row, "mnemonic"));
    }
    print_change(stream, json_object_get(report, "instructions"), "all instructions");
    print_change(stream, json_object_get(report, "sgprs"), "SGPRs, summed over functions");
    print_change(stream, json_object_get(report, "vgprs"), "VGPRs, summed over functions");
    json_array_foreach (json_object_get(report, "moved_most"), index, row) {
        if (!index)
            fprintf(stream, "\nmoved most:\n%7s %9s %9s %6s %6s\n", "delta", "before", "after",
                    "SGPRs", "VGPRs");
        const json_t *instructions = json_object_get(row, "instructions");
        fprintf(stream, "%+7lld %9lld %9lld %+6lld %+6lld  %s (%s)\n",
                integer_at(instructions, "delta"), integer_at(instructions, "before"),
                integer_at(instructions, "after"),
                integer_at(json_object_get(row, "sgprs"), "delta"),
                integer_at(json_object_get(row, "vgprs"), "delta"), json_text_at(row, "function"),
                json_text_at(row, "file"));
    }
    size_t failures = json_array_size(json_object_get(report, "failures"));
    if (failures)
        fprintf(stream, "\n%zu file%s left out of both sides\n", failures,
                failures == 1 ? " was" : "s were");
}
