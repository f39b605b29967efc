#include "core/gcn/read/msgpack.h"

#include "core/support/bits.h"
#include "core/support/json.h"

enum { DEEPEST = 32 };

typedef struct {
    const uint8_t *at, *end;
    bool is_cut_off;
} Cursor;

static const uint8_t *take(Cursor *cursor, uint64_t size) {
    cursor->is_cut_off |= size > (uint64_t)(cursor->end - cursor->at);
    if (cursor->is_cut_off)
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

static uint64_t take_number(Cursor *cursor, unsigned size) {
    const uint8_t *bytes = take(cursor, size);
    uint64_t value = 0;
    for (unsigned i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static json_t *take_text(Cursor *cursor, uint64_t size) {
    const uint8_t *bytes = take(cursor, size);
    return bytes ? json_stringn_nocheck((const char *)bytes, size) : NULL;
}

static json_t *take_value(Cursor *cursor, unsigned depth);

static json_t *take_array(Cursor *cursor, uint64_t count, unsigned depth) {
    g_autoptr(json_t) array = json_array();
    while (count--)
        if (json_array_append_new(array, take_value(cursor, depth + 1)))
            return NULL;
    return g_steal_pointer(&array);
}

static json_t *take_map(Cursor *cursor, uint64_t count, unsigned depth) {
    g_autoptr(json_t) map = json_object();
    while (count--) {
        g_autoptr(json_t) key = take_value(cursor, depth + 1);
        g_autofree char *number = g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(key));
        const char *name = json_is_string(key) ? json_string_value(key) : number;
        if (!key || json_object_set_new_nocheck(map, name, take_value(cursor, depth + 1)))
            return NULL;
    }
    return g_steal_pointer(&map);
}

// The specification's "Formats", by their first byte.
static json_t *take_tagged(Cursor *cursor, unsigned tag, unsigned depth) {
    if (tag < 0x80 || tag >= 0xe0)
        return json_integer((int8_t)tag);
    if (tag < 0xc0)
        return tag < 0x90   ? take_map(cursor, tag & 0xf, depth)
               : tag < 0xa0 ? take_array(cursor, tag & 0xf, depth)
                            : take_text(cursor, tag & 0x1f);
    if (tag <= 0xc3)
        return tag == 0xc0 ? json_null() : json_boolean(tag & 1);
    if (tag <= 0xc6)
        return take(cursor, take_number(cursor, 1 << (tag - 0xc4))) ? json_null() : NULL;
    if (tag == 0xca || tag == 0xcb)
        return take(cursor, 4 << (tag & 1)) ? json_null() : NULL;
    if (tag >= 0xcc && tag <= 0xd3) {
        unsigned size = 1 << (tag & 3);
        uint64_t value = take_number(cursor, size);
        return json_integer(tag < 0xd0 ? (json_int_t)value
                                       : (json_int_t)bits_signed(value, 8 * size));
    }
    if (tag >= 0xd9 && tag <= 0xdb)
        return take_text(cursor, take_number(cursor, 1 << (tag - 0xd9)));
    if (tag >= 0xdc)
        return (tag < 0xde ? take_array : take_map)(cursor, take_number(cursor, 2 << (tag & 1)),
                                                    depth);
    return NULL;
}

static json_t *take_value(Cursor *cursor, unsigned depth) {
    const uint8_t *tag = take(cursor, 1);
    g_autoptr(json_t) value = tag && depth < DEEPEST ? take_tagged(cursor, *tag, depth) : NULL;
    return cursor->is_cut_off ? NULL : g_steal_pointer(&value);
}

json_t *msgpack_read(const uint8_t *bytes, size_t size) {
    return take_value(&(Cursor){bytes, bytes + size, false}, 0);
}
