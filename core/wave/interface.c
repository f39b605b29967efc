#include "core/wave/interface.h"

WaveInterface *wave_interface_new(void) {
    WaveInterface *interface = g_new0(WaveInterface, 1);
    interface->strings = g_string_chunk_new(1024);
    interface->indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    interface->pointer_width = 64;
    interface->group.limit = WAVE_GROUP_LIMIT;
    return interface;
}

static void free_contents(WaveObject *object) {
    g_free(object->contents);
    g_free(object->poison_bytes);
    g_free(object->undef_bytes);
    VEC_FREE(object->relocations);
}

void wave_interface_free(WaveInterface *interface) {
    if (!interface)
        return;
    VEC_EACH (object, interface->objects)
        free_contents(object);
    for (unsigned kind = 0; kind <= OBJECT_PRIVATE; kind++)
        VEC_FREE(interface->objects_of_kind[kind]);
    VEC_FREE(interface->inputs);
    VEC_FREE(interface->objects);
    VEC_FREE(interface->callees);
    g_hash_table_unref(interface->indices);
    g_string_chunk_free(interface->strings);
    g_free(interface);
}

static int find(const WaveInterface *interface, const char *table, const char *key) {
    g_autofree char *full = g_strconcat(table, key, NULL);
    return GPOINTER_TO_INT(g_hash_table_lookup(interface->indices, full)) - 1;
}

// Files the index under the key, and makes the entry's strings the interface's own.
static void enter(WaveInterface *interface, const char *table, uint32_t index, const char **key,
                  const char **name) {
    g_hash_table_insert(interface->indices, g_strconcat(table, *key, NULL),
                        GUINT_TO_POINTER(index + 1));
    *key = g_string_chunk_insert(interface->strings, *key);
    *name = *name ? g_string_chunk_insert(interface->strings, *name) : *key;
}

int wave_find_input(const WaveInterface *interface, const char *key) {
    return find(interface, "i", key);
}

uint32_t wave_add_input(WaveInterface *interface, WaveInput input) {
    int known = wave_find_input(interface, input.key);
    if (known >= 0)
        return known;
    enter(interface, "i", interface->inputs.count, &input.key, &input.name);
    VEC_PUSH(interface->inputs, input);
    return interface->inputs.count - 1;
}

uint32_t wave_add_callee(WaveInterface *interface, WaveCallee callee) {
    int known = find(interface, "c", callee.key);
    if (known >= 0)
        return known;
    enter(interface, "c", interface->callees.count, &callee.key, &callee.name);
    VEC_PUSH(interface->callees, callee);
    return interface->callees.count - 1;
}

static const unsigned first_id[] = {OBJECT_FIRST_GLOBAL, OBJECT_FIRST_NOALIAS, OBJECT_FIRST_ESCAPED,
                                    OBJECT_FIRST_PRIVATE};
static const unsigned end_id[] = {OBJECT_FIRST_UNNAMED, OBJECT_FIRST_ESCAPED, OBJECT_FIRST_PRIVATE,
                                  OBJECT_WILD};

WaveObject *wave_add_object(WaveInterface *interface, WaveObject object) {
    int known = find(interface, "o", object.key);
    IndexVec *peers = &interface->objects_of_kind[object.kind];
    if (known >= 0 || first_id[object.kind] + peers->count == end_id[object.kind]) {
        free_contents(&object);
        return known >= 0 ? &interface->objects.at[known] : NULL;
    }
    object.id = first_id[object.kind] + peers->count;
    VEC_PUSH(*peers, interface->objects.count);
    enter(interface, "o", interface->objects.count, &object.key, &object.name);
    VEC_PUSH(interface->objects, object);
    return &VEC_LAST(interface->objects);
}

const WaveObject *wave_find_object(const WaveInterface *interface, unsigned id) {
    for (unsigned kind = 0; kind <= OBJECT_PRIVATE; kind++) {
        const IndexVec *peers = &interface->objects_of_kind[kind];
        if (id - first_id[kind] < peers->count)
            return &interface->objects.at[peers->at[id - first_id[kind]]];
    }
    return NULL;
}
