#include "core/gcn/isa/registers.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *name;
    Location location;
    unsigned count;
} named_registers[] = {
    {"vcc", LOCATION_VCC, 2},
    {"vcc_lo", LOCATION_VCC, 1},
    {"vcc_hi", LOCATION_VCC + 1, 1},
    {"exec", LOCATION_EXEC, 2},
    {"exec_lo", LOCATION_EXEC, 1},
    {"exec_hi", LOCATION_EXEC_HI, 1},
    {"m0", LOCATION_M0, 1},
    {"flat_scratch", LOCATION_FLAT_SCRATCH, 2},
    {"flat_scratch_lo", LOCATION_FLAT_SCRATCH, 1},
    {"flat_scratch_hi", LOCATION_FLAT_SCRATCH + 1, 1},
    {"scc", LOCATION_SCC, 1},
    {"src_scc", LOCATION_SCC, 1},
    {"mode", LOCATION_MODE, 1},
};

static const struct {
    const char *prefix;
    Location first;
    unsigned count;
} register_files[] = {
    {"v", LOCATION_VGPR, VGPR_COUNT},
    {"s", LOCATION_SGPR, SGPR_COUNT},
    {"a", LOCATION_AGPR, VGPR_COUNT},
    {"ttmp", LOCATION_TTMP, 16},
};

char *location_name(Location first, unsigned count) {
    if (location_is_virtual(first)) {
        unsigned number = first % VIRTUAL_DEPTH / VIRTUAL_DWORDS, dword = first % VIRTUAL_DWORDS;
        return dword ? g_strdup_printf("%%%u.sub%u", number, dword)
                     : g_strdup_printf("%%%u", number);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(register_files); i++) {
        unsigned index = first - register_files[i].first;
        if (index >= register_files[i].count)
            continue;
        if (count == 1)
            return g_strdup_printf("%s%u", register_files[i].prefix, index);
        return g_strdup_printf("%s[%u:%u]", register_files[i].prefix, index, index + count - 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named_registers); i++)
        if (named_registers[i].location == first && named_registers[i].count == count)
            return g_strdup(named_registers[i].name);
    if (first >= LOCATION_SLOT)
        return g_strdup_printf("stack+%u", (first - LOCATION_SLOT) * 4);
    return g_strdup_printf("register%u", first);
}

static bool read_index(const char **text, unsigned *index) {
    const char *start = *text;
    for (*index = 0; g_ascii_isdigit(**text) && *text - start < 4; ++*text)
        *index = *index * 10 + (**text - '0');
    return *text > start;
}

// What follows the file's letter: "3", "3.h" or "[4:7]".
static bool read_range(const char *text, unsigned *first, unsigned *last, Half *half) {
    if (*text == '[') {
        text++;
        return read_index(&text, first) && *text++ == ':' && read_index(&text, last) &&
               !strcmp(text, "]");
    }
    if (!read_index(&text, first))
        return false;
    *last = *first;
    *half = !strcmp(text, ".l") ? HALF_LOW : !strcmp(text, ".h") ? HALF_HIGH : HALF_UNSAID;
    return !*text || *half;
}

bool location_parse(const char *text, Location *location, unsigned *count, Half *half) {
    for (size_t i = 0; i < G_N_ELEMENTS(register_files); i++) {
        size_t length = strlen(register_files[i].prefix);
        unsigned first, last;
        if (!strncmp(text, register_files[i].prefix, length) &&
            read_range(text + length, &first, &last, half) && first <= last &&
            last < register_files[i].count) {
            *location = register_files[i].first + first;
            *count = last - first + 1;
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named_registers); i++)
        if (!strcmp(text, named_registers[i].name)) {
            *location = named_registers[i].location;
            *count = named_registers[i].count;
            return true;
        }
    return false;
}
