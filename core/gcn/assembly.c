// Splits assembly text into functions, and collects what directives and metadata declare of each.
#include "core/gcn/listing.h"

#include "core/support/error.h"

#include <errno.h>
#include <string.h>

// The columns at which the keys of one function stand in each kind of YAML metadata.
enum { HSA_KEY_COLUMN = 4, PAL_KEY_COLUMN = 8 };
enum { SPI_PS_INPUT_ADDR = 0x286d0 };

typedef struct {
    Assembly *assembly;
    uint32_t line;
    bool in_text, in_config;
    const char *announced;    // by the last `.type NAME,@function`
    Listing *open, *last;     // the function being read, and the one that comments describe
    Listing *descriptor;      // inside its .amdhsa_kernel block
    VEC(int64_t) config;      // register and value, in turn
    unsigned metadata_column; // 0 outside metadata
    Listing *described;       // by the current entry of the metadata
    DeclarationVec entry;
} Reader;

bool assembly_integer(const char *text, int64_t *value) {
    bool negative = *text == '-';
    const char *digits = text + negative;
    if (!g_ascii_isdigit(*digits))
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = g_ascii_strtoull(digits, &end, digits[1] == 'x' ? 16 : 10);
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return !*end && !errno;
}

int64_t listing_declared(const Listing *listing, const char *key, int64_t otherwise) {
    VEC_EACH (declaration, listing->declarations)
        if (!strcmp(declaration->key, key))
            return declaration->value;
    return otherwise;
}

static void declare(DeclarationVec *declarations, const char *key, const char *text) {
    int64_t value;
    if (assembly_integer(text, &value))
        VEC_PUSH(*declarations, (Declaration){key, value});
}

// Ends `text` at the first of `separators`, and returns what follows.
static char *cut(char *text, const char *separators) {
    char *rest = text + strcspn(text, separators);
    if (*rest)
        *rest++ = '\0';
    return rest + strspn(rest, " \t");
}

static char *unquote(char *text) {
    size_t length = strlen(text);
    if (length < 2 || (*text != '"' && *text != '\'') || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static Listing *find(const Reader *reader, char *name) {
    return g_hash_table_lookup(reader->assembly->by_name, unquote(name));
}

static void end_metadata_entry(Reader *reader) {
    if (reader->described)
        VEC_EACH (declaration, reader->entry)
            VEC_PUSH(reader->described->declarations, *declaration);
    reader->described = NULL;
    reader->entry.count = 0;
}

static void read_metadata(Reader *reader, char *line) {
    size_t column = strspn(line, " \t-");
    char *key = line + column;
    if (column < reader->metadata_column || memchr(line, '-', reader->metadata_column))
        end_metadata_entry(reader);
    if (g_str_has_prefix(key, ".end_amdgpu_")) {
        end_metadata_entry(reader);
        reader->metadata_column = 0;
        return;
    }
    char *value = g_strchomp(cut(key, ":"));
    if (strstr(key, "(SPI_PS_INPUT_ADDR)") &&
        !assembly_integer(value, &reader->assembly->ps_inputs))
        reader->assembly->ps_inputs = -1;
    if (column != reader->metadata_column)
        return;
    if (!strcmp(key, ".name") || g_str_has_prefix(key, ".entry_point"))
        reader->described = find(reader, value);
    else
        declare(&reader->entry, key, value);
}

// "amdgcn-amd-amdhsa--gfx90a:xnack+"
static void read_target(Reader *reader, char *id) {
    char *cpu = strstr(id, "-gfx");
    reader->assembly->is_mesa = strstr(id, "-mesa3d-");
    if (!cpu)
        return;
    g_free(reader->assembly->cpu);
    reader->assembly->cpu = g_strndup(cpu + 1, strcspn(cpu + 1, ":+\""));
}

static void read_symbol_value(Reader *reader, char *symbol) {
    char *value = cut(symbol, ",");
    symbol = unquote(symbol);
    char *dot = strrchr(symbol, '.');
    if (!dot)
        return;
    *dot = '\0';
    Listing *listing = find(reader, symbol + (g_str_has_prefix(symbol, ".L") ? 2 : 0));
    if (listing)
        declare(&listing->declarations, dot + 1, value);
}

static bool emits_no_code(const char *directive) {
    static const char *const prefixes[] = {".p2align", ".loc",  ".file",      ".cfi_",  ".globl",
                                           ".weak",    ".size", ".protected", ".hidden"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(directive, prefixes[i]))
            return true;
    return false;
}

static void add_statement(Reader *reader, const char *text, bool is_label) {
    if (reader->open && reader->in_text)
        VEC_PUSH(reader->open->statements, (Statement){text, reader->line, is_label});
}

static void read_directive(Reader *reader, char *name) {
    char *rest = cut(name, " \t");
    int64_t value;
    if (!strcmp(name, ".text") || !strcmp(name, ".section") || !strcmp(name, ".data")) {
        reader->in_text =
            !strcmp(name, ".text") || g_str_has_prefix(rest + (*rest == '"'), ".text");
        reader->in_config = g_str_has_prefix(rest, ".AMDGPU.config");
    } else if (!strcmp(name, ".amdgcn_target") || !strcmp(name, ".amd_amdgpu_isa")) {
        read_target(reader, rest);
    } else if (!strcmp(name, ".type")) {
        if (!strcmp(cut(rest, ","), "@function"))
            reader->announced = unquote(rest);
    } else if (!strcmp(name, ".set")) {
        read_symbol_value(reader, rest);
    } else if (!strcmp(name, ".amdhsa_kernel")) {
        if ((reader->descriptor = find(reader, rest)))
            reader->descriptor->has_descriptor = true;
    } else if (!strcmp(name, ".end_amdhsa_kernel")) {
        reader->descriptor = NULL;
    } else if (reader->descriptor) {
        declare(&reader->descriptor->declarations, name, rest);
    } else if (!strcmp(name, ".amdgpu_metadata")) {
        reader->metadata_column = HSA_KEY_COLUMN;
    } else if (!strcmp(name, ".amdgpu_pal_metadata")) {
        reader->metadata_column = PAL_KEY_COLUMN;
    } else if (reader->in_config && !strcmp(name, ".long")) {
        VEC_PUSH(reader->config, assembly_integer(rest, &value) ? value : -1);
    } else if (!emits_no_code(name)) {
        add_statement(reader, name, false);
    }
}

static bool begin_function(Reader *reader, const char *name, GError **error) {
    Assembly *assembly = reader->assembly;
    if (assembly_defines(assembly, name))
        return fail_with(error, ERROR_BAD_INPUT, "%s:%u: error: '%s' is defined twice",
                         assembly->name, reader->line, name);
    Listing *listing = g_new0(Listing, 1);
    listing->name = name;
    for (uint32_t i = 0; i + 1 < reader->config.count; i += 2)
        if (reader->config.at[i] == SPI_PS_INPUT_ADDR)
            VEC_PUSH(listing->declarations,
                     (Declaration){"SPI_PS_INPUT_ADDR", reader->config.at[i + 1]});
    reader->config.count = 0;
    g_ptr_array_add(assembly->listings, listing);
    g_hash_table_insert(assembly->by_name, (char *)name, listing);
    reader->open = reader->last = listing;
    return true;
}

static bool read_label(Reader *reader, const char *name, GError **error) {
    bool is_local = g_str_has_prefix(name, ".L") || g_str_has_suffix(name, "$local");
    if (g_str_has_prefix(name, ".Lfunc_end"))
        reader->open = NULL;
    else if (reader->in_text && !is_local && (!reader->open || !g_strcmp0(name, reader->announced)))
        return begin_function(reader, name, error);
    else
        add_statement(reader, name, true);
    return true;
}

// "; NumVgprs: 3"
static void read_comment(Reader *reader, char *comment) {
    if (!reader->last || reader->open)
        return;
    char *value = cut(comment, ":");
    cut(value, " \t\r");
    declare(&reader->last->declarations, comment, value);
}

static bool read_line(Reader *reader, char *line, GError **error) {
    if (reader->metadata_column) {
        read_metadata(reader, line);
        return true;
    }
    line += strspn(line, " \t");
    char *comment = cut(line, ";");
    if (!*g_strchomp(line)) {
        read_comment(reader, comment);
        return true;
    }
    char *last = line + strlen(line) - 1;
    if (*last == ':') {
        *last = '\0';
        return read_label(reader, unquote(line), error);
    }
    if (*line == '.')
        read_directive(reader, line);
    else
        add_statement(reader, line, false);
    return true;
}

static bool read_lines(Assembly *assembly, GError **error) {
    Reader reader = {.assembly = assembly, .in_text = true};
    bool good = true;
    for (char *line = assembly->text, *next; good && line; line = next) {
        if ((next = strchr(line, '\n')))
            *next++ = '\0';
        reader.line++;
        good = read_line(&reader, line, error);
    }
    VEC_FREE(reader.config);
    VEC_FREE(reader.entry);
    return good;
}

bool assembly_detect(const char *text, size_t size) {
    static const char *const marks[] = {
        ".amdgcn_target", ".amd_amdgpu_isa", ".amdhsa_", ".hsa_code_object", "s_", "v_"};
    if (memchr(text, '\0', size))
        return false;
    for (const char *line = text, *end = text + size; line < end;) {
        const char *stop = memchr(line, '\n', end - line);
        size_t length = (stop ? stop : end) - line, indent = 0;
        while (indent < length && g_ascii_isspace(line[indent]))
            indent++;
        if (length >= 3 && !memcmp(line, "---", 3))
            return false; // MIR
        if (length >= 7 && !memcmp(line, "define ", 7))
            return false;
        for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
            if (length - indent > strlen(marks[i]) &&
                !memcmp(line + indent, marks[i], strlen(marks[i])))
                return true;
        line += length + 1;
    }
    return false;
}

static void listing_free(void *pointer) {
    Listing *listing = pointer;
    VEC_FREE(listing->statements);
    VEC_FREE(listing->declarations);
    g_free(listing);
}

Assembly *assembly_parse(const char *text, size_t size, const char *name, const char *cpu,
                         GError **error) {
    if (memchr(text, '\0', size)) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: assembly is text, but this has a NUL byte",
                  name);
        return NULL;
    }
    g_autoptr(Assembly) assembly = g_new0(Assembly, 1);
    *assembly = (Assembly){.text = g_strndup(text, size),
                           .name = g_strdup(name),
                           .cpu = g_strdup(cpu),
                           .ps_inputs = -1,
                           .listings = g_ptr_array_new_with_free_func(listing_free),
                           .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    if (!read_lines(assembly, error))
        return NULL;
    if (!assembly->cpu) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: it names no processor; give one with --mcpu",
                  name);
        return NULL;
    }
    return g_steal_pointer(&assembly);
}

void assembly_free(Assembly *assembly) {
    if (!assembly)
        return;
    g_hash_table_unref(assembly->by_name);
    g_ptr_array_unref(assembly->listings);
    g_free(assembly->text);
    g_free(assembly->name);
    g_free(assembly->cpu);
    g_free(assembly);
}

unsigned assembly_function_count(const Assembly *assembly) {
    return assembly->listings->len;
}

const char *assembly_function_name(const Assembly *assembly, unsigned index) {
    return ((const Listing *)assembly->listings->pdata[index])->name;
}

bool assembly_defines(const Assembly *assembly, const char *function) {
    return g_hash_table_contains(assembly->by_name, function);
}
