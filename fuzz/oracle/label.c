#include "fuzz/oracle/label.h"

#include "fuzz/oracle/board.h"

#include <string.h>

static const char PREFIX[] = "; wavecheck seed ";
enum { SEED_DIGITS = 16, LENGTH = sizeof PREFIX - 1 + SEED_DIGITS + sizeof " 00\n" - 1 };

char *label_add(char *text, Label label) {
    g_autofree char *bare = text;
    return g_strdup_printf("%s%s%016" G_GINT64_MODIFIER "x %02x\n", bare, PREFIX, label.seed,
                           label.origin);
}

Label label_of(Program program) {
    char line[LENGTH + 1] = "", *end;
    if (program.size >= LENGTH)
        memcpy(line, program.text + program.size - LENGTH, LENGTH);
    if (!g_str_has_prefix(line, PREFIX))
        return (Label){.seed = hash_text(program.text, program.size)};
    uint64_t seed = g_ascii_strtoull(line + strlen(PREFIX), &end, 16);
    return (Label){seed, g_ascii_strtoull(end, NULL, 16) % MOST_ORIGINS};
}
