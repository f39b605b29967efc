// A WordMap holds what a GHashTable does, through growth, collisions and overwrites.
#include "core/support/word_map.h"
#include "core/support/rng.h"
#include "tests/support/test.h"

enum { STEPS = 20000, KEYS = 3000 };

TEST(agrees_with_glib) {
    g_autoptr(GHashTable) expected = g_hash_table_new(NULL, NULL);
    WordMap map = {0};
    Rng rng = {1};
    for (unsigned step = 1; step <= STEPS; step++) {
        // Aligned like pointers, and now and then null.
        void *key = GUINT_TO_POINTER(rng_below(&rng, KEYS) << 12);
        assert_ptr_equal(pointer_map_get(&map, key), g_hash_table_lookup(expected, key));
        if (rng_percent(&rng, 50)) {
            pointer_map_set(&map, key, GUINT_TO_POINTER(step));
            g_hash_table_insert(expected, key, GUINT_TO_POINTER(step));
        }
    }
    assert_int_equal(map.count, g_hash_table_size(expected));
    word_map_clear(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_glib)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
