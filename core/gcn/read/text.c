// Splits assembly text into functions, and collects what directives and metadata declare of each.
#include "core/gcn/read/listing.h"

#include "core/gcn/isa/words.h"
#include "core/gcn/lower/table.h"
#include "core/support/error.h"

#include <string.h>

// Lines between two directives that are no code.
typedef struct {
    const char *begin, *end;
    DescriptorKind descriptor;
    unsigned key_column; // of metadata: where the keys of one function stand
} Region;

static const Region regions[] = {
    {".amdhsa_kernel", ".end_amdhsa_kernel", DESCRIPTOR_HSA, 0},
    {".amd_kernel_code_t", ".end_amd_kernel_code_t", DESCRIPTOR_KERNEL_CODE, 0},
    {".amdgpu_metadata", ".end_amdgpu_metadata", DESCRIPTOR_NONE, 4},
    {".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata", DESCRIPTOR_NONE, 4},
    {".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata", DESCRIPTOR_NONE, 8},
};

// The parts of registers that the .AMDGPU.config section sets, named as in llc's comments.
static const struct {
    const char *key;
    int64_t address;
    unsigned low, width;
} config_fields[] = {
    {"SPI_PS_INPUT_ADDR", 0x286d0, 0, 32},
    {"COMPUTE_PGM_RSRC2:SCRATCH_EN", 0xb84c, 0, 1},
    {"COMPUTE_PGM_RSRC2:USER_SGPR", 0xb84c, 1, 5},
    {"COMPUTE_PGM_RSRC2:TGID_X_EN", 0xb84c, 7, 1},
    {"COMPUTE_PGM_RSRC2:TGID_Y_EN", 0xb84c, 8, 1},
    {"COMPUTE_PGM_RSRC2:TGID_Z_EN", 0xb84c, 9, 1},
    {"COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT", 0xb84c, 11, 2},
};

static const char identifier[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$";

typedef struct {
    Assembly *assembly;
    GError **error;
    uint32_t line;
    const char *line_start;
    bool in_text, in_config;
    const char *announced; // by the last `.type NAME,@function`
    Listing *open, *last;  // the function being read, and the one that comments describe
    VEC(int64_t) config;   // address and value, in turn
    const Region *region;  // or NULL
    Listing *described;    // by the descriptor, or by the current entry of the metadata
    DeclarationVec entry;
} Reader;

Listing *assembly_listing(const Assembly *assembly, const char *function) {
    // LLVM's mark for a name that must not be mangled.
    return g_hash_table_lookup(assembly->by_name, function + (*function == '\1'));
}

int64_t listing_declared(const Listing *listing, const char *key, int64_t otherwise) {
    VEC_EACH (declaration, listing->declarations)
        if (!strcmp(declaration->key, key))
            return declaration->value;
    return otherwise;
}

static void declare(DeclarationVec *declarations, const char *key, const char *text) {
    int64_t value;
    if (word_integer(text, &value))
        VEC_PUSH(*declarations, (Declaration){key, value});
}

static Statement statement_at(const Reader *reader, const char *text) {
    return (Statement){text, reader->line, .column = text - reader->line_start + 1};
}

static bool reject(const Reader *reader, Statement place, const char *problem, const char *name) {
    return fail_with(reader->error, ERROR_BAD_INPUT, "%s:%u:%u: error: %s '%.200s'",
                     reader->assembly->name, place.line, place.column, problem, name);
}

static void end_entry(Reader *reader) {
    if (reader->described)
        VEC_EACH (declaration, reader->entry)
            VEC_PUSH(reader->described->declarations, *declaration);
    reader->described = NULL;
    reader->entry.count = 0;
}

static void read_metadata(Reader *reader, char *line) {
    size_t column = strspn(line, " \t-"), key_column = reader->region->key_column;
    if (column < key_column || memchr(line, '-', key_column))
        end_entry(reader);
    char *key = line + column, *value = word_cut(key, ":");
    if (strstr(key, "(SPI_PS_INPUT_ADDR)") && !word_integer(value, &reader->assembly->ps_inputs))
        reader->assembly->ps_inputs = -1;
    if (column != key_column)
        return;
    if (!strcmp(key, ".name") || g_str_has_prefix(key, ".entry_point"))
        reader->described = assembly_listing(reader->assembly, word_symbol(value));
    else
        declare(&reader->entry, key, value);
}

// ".amdhsa_ieee_mode 1" or "float_mode = 240"
static void read_descriptor(Reader *reader, char *key) {
    char *value = word_cut(key, " \t");
    value += strspn(value, "= \t");
    word_cut(value, ";");
    declare(&reader->entry, key, g_strchomp(value));
}

static void read_in_region(Reader *reader, char *line) {
    char *text = line + strspn(line, " \t");
    if (g_str_has_prefix(text, reader->region->end)) {
        end_entry(reader);
        reader->region = NULL;
    } else if (reader->region->descriptor) {
        read_descriptor(reader, text);
    } else {
        read_metadata(reader, line);
    }
}

static bool begin_region(Reader *reader, const char *directive, char *symbol) {
    for (const Region *region = regions; region < regions + G_N_ELEMENTS(regions); region++) {
        if (strcmp(directive, region->begin) != 0)
            continue;
        reader->region = region;
        // llc does not quote the name here, but prints the block inside its function.
        Listing *named = assembly_listing(reader->assembly, word_symbol(symbol));
        if (region->descriptor)
            reader->described = named ? named : reader->open;
        if (reader->described)
            reader->described->descriptor = region->descriptor;
        return true;
    }
    return false;
}

// "amdgcn-amd-amdhsa--gfx90a:xnack+"
static void read_target(Assembly *assembly, const char *id) {
    assembly->system = strstr(id, "-amdhsa-")   ? SYSTEM_HSA
                       : strstr(id, "-amdpal-") ? SYSTEM_PAL
                       : strstr(id, "-mesa3d-") ? SYSTEM_MESA
                                                : SYSTEM_NONE;
    const char *cpu = strstr(id, "-gfx");
    if (!cpu)
        return;
    g_free(assembly->cpu);
    assembly->cpu = g_strndup(cpu + 1, strcspn(cpu + 1, ":+\""));
}

// "f.num_vgpr, 3"
static void read_symbol_value(Reader *reader, char *symbol) {
    char *value = word_cut(symbol, ",");
    symbol = word_symbol(symbol);
    char *dot = strrchr(symbol, '.');
    if (!dot)
        return;
    *dot = '\0';
    Listing *listing = assembly_listing(reader->assembly, symbol);
    if (listing)
        declare(&listing->declarations, dot + 1, value);
}

static bool is_numbered(const char *label) {
    return g_ascii_isdigit(label[*label == '-']);
}

static bool find_target(const Reader *reader, GHashTable *labels, Statement *statement) {
    size_t length = strcspn(statement->text, " \t");
    g_autofree char *mnemonic = g_strndup(statement->text, length);
    const char *label = statement->text + length + strspn(statement->text + length, " \t");
    const Row *row = table_find(mnemonic, ALL_GFX);
    if (!row || !(row->flags & BRANCHES) || is_numbered(label))
        return true;
    statement->target = g_hash_table_lookup(labels, label);
    return statement->target || reject(reader, *statement, "the function has no label", label);
}

static bool end_function(Reader *reader) {
    Listing *listing = g_steal_pointer(&reader->open);
    if (!listing)
        return true;
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (label, listing->statements)
        if (label->is_label && !g_hash_table_add(labels, (char *)label->text) &&
            !is_numbered(label->text))
            return reject(reader, *label, "a second definition of", label->text);
    VEC_EACH (statement, listing->statements)
        if (!statement->is_label && strstr(statement->text, "branch") &&
            !find_target(reader, labels, statement))
            return false;
    return true;
}

static bool begin_function(Reader *reader, const char *name) {
    Assembly *assembly = reader->assembly;
    if (!end_function(reader))
        return false;
    if (g_hash_table_contains(assembly->by_name, name))
        return reject(reader, statement_at(reader, name), "a second definition of", name);
    Listing *listing = g_new0(Listing, 1);
    listing->name = name;
    for (uint32_t i = 0; i + 1 < reader->config.count; i += 2)
        for (size_t j = 0; j < G_N_ELEMENTS(config_fields); j++) {
            int64_t value = reader->config.at[i + 1] >> config_fields[j].low &
                            (int64_t)bits_ones(config_fields[j].width);
            if (reader->config.at[i] == config_fields[j].address && reader->config.at[i + 1] >= 0)
                VEC_PUSH(listing->declarations, (Declaration){config_fields[j].key, value});
        }
    reader->config.count = 0;
    g_ptr_array_add(assembly->listings, listing);
    g_hash_table_insert(assembly->by_name, (char *)name, listing);
    reader->open = reader->last = listing;
    reader->in_text = true;
    return true;
}

static bool is_in_code(const Reader *reader) {
    return reader->open && reader->in_text;
}

static bool emits_no_code(const char *directive) {
    static const char *const prefixes[] = {".p2align", ".loc",       ".file", ".cfi_",
                                           ".globl",   ".protected", ".weak", ".hidden"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(directive, prefixes[i]))
            return true;
    return false;
}

static bool read_directive(Reader *reader, char *name) {
    char *rest = word_cut(name, " \t");
    int64_t value;
    if (!strcmp(name, ".text") || !strcmp(name, ".section") || !strcmp(name, ".data")) {
        reader->in_text =
            !strcmp(name, ".text") || g_str_has_prefix(rest + (*rest == '"'), ".text");
        reader->in_config = g_str_has_prefix(rest, ".AMDGPU.config");
    } else if (!strcmp(name, ".amdgcn_target") || !strcmp(name, ".amd_amdgpu_isa")) {
        read_target(reader->assembly, rest);
    } else if (!strcmp(name, ".type")) {
        if (!strcmp(word_cut(rest, ","), "@function"))
            reader->announced = word_symbol(rest);
    } else if (!strcmp(name, ".size")) {
        word_cut(rest, ",");
        if (reader->open && !strcmp(word_symbol(rest), reader->open->name))
            return end_function(reader);
    } else if (!strcmp(name, ".set")) {
        read_symbol_value(reader, rest);
    } else if (reader->in_config && !strcmp(name, ".long")) {
        VEC_PUSH(reader->config, word_integer(rest, &value) ? value : -1);
    } else if (!begin_region(reader, name, rest) && !emits_no_code(name) && is_in_code(reader)) {
        VEC_PUSH(reader->open->statements, statement_at(reader, name));
    }
    return true;
}

static bool read_label(Reader *reader, char *label) {
    const char *name = word_symbol(label);
    bool is_local = name != label || g_str_has_suffix(name, "$local");
    if (g_str_has_prefix(label, ".Lfunc_end"))
        return end_function(reader);
    if (!g_strcmp0(name, reader->announced) || (reader->in_text && !is_local && !reader->open))
        return begin_function(reader, name);
    Statement statement = statement_at(reader, label);
    statement.is_label = true;
    if (is_in_code(reader))
        VEC_PUSH(reader->open->statements, statement);
    return true;
}

// Whether an instruction exists and takes these operands is left to the table: what that lacks may
// still be valid.
static bool read_instruction(Reader *reader, const char *text) {
    if (!is_in_code(reader))
        return true;
    Statement statement = statement_at(reader, text);
    if (!g_ascii_isalpha(*text) || !strchr(" \t", text[strspn(text, identifier)]))
        return reject(reader, statement, "expected an instruction, not", text);
    int depth = 0;
    for (const char *at = text; depth >= 0 && *(at = word_end(at, "()[]")); at++)
        depth += *at == '(' || *at == '[' ? 1 : -1;
    if (depth || g_str_has_suffix(text, ","))
        return reject(reader, statement, "malformed operands in", text);
    VEC_PUSH(reader->open->statements, statement);
    return true;
}

// "NumVgprs: 3"
static void read_comment(Reader *reader, char *comment) {
    char *colon = strrchr(comment, ':');
    if (!colon || !reader->last || reader->open)
        return;
    char *value = word_cut(colon, ":");
    word_cut(value, " \t");
    declare(&reader->last->declarations, comment, value);
}

// Returns the comment.
static char *cut_comment(char *line) {
    char *at = *line == '#' ? line : word_end(line, ";/");
    while (*at == '/' && at[1] != '/')
        at = word_end(at + 1, ";/");
    return word_cut(at, "#;/");
}

static char *label_end(char *line) {
    char *end = *line == '"' ? word_end(line, ":") : line + strspn(line, identifier);
    return end > line && *end == ':' ? end : NULL;
}

static bool read_line(Reader *reader, char *line) {
    if (reader->region) {
        read_in_region(reader, g_strchomp(line));
        return true;
    }
    line += strspn(line, " \t");
    char *comment = cut_comment(line);
    if (!*g_strchomp(line))
        read_comment(reader, g_strchomp(comment));
    for (char *colon, *rest; (colon = label_end(line)); line = rest) {
        rest = word_cut(colon, ":");
        if (!read_label(reader, line))
            return false;
    }
    return !*line || (*line == '.' ? read_directive(reader, line) : read_instruction(reader, line));
}

// Code that was cut off would look like code that is wrong, or worse, right.
static bool read_end(Reader *reader) {
    Statement end = statement_at(reader, reader->line_start);
    if (reader->region)
        return reject(reader, end, "the file ends without", reader->region->end);
    const char *announced = reader->announced;
    if (announced && (reader->open ? !strcmp(reader->open->name, announced)
                                   : !g_hash_table_contains(reader->assembly->by_name, announced)))
        return reject(reader, end, "the file ends before the .size of the function", announced);
    return end_function(reader);
}

static bool read_lines(Assembly *assembly, GError **error) {
    Reader reader = {assembly, error, .in_text = true};
    bool good = true;
    for (char *line = assembly->text, *next; good && line; line = next) {
        if ((next = strchr(line, '\n')))
            *next++ = '\0';
        reader.line++;
        reader.line_start = line;
        good = read_line(&reader, line);
    }
    good = good && read_end(&reader);
    VEC_FREE(reader.config);
    VEC_FREE(reader.entry);
    return good;
}

bool assembly_detect(const char *text, size_t size) {
    static const char *const marks[] = {
        ".amdgcn_target", ".amd_amdgpu_isa", ".amdhsa_", ".hsa_code_object",
        ".text",          ".section",        "s_",       "v_"};
    if (memchr(text, '\0', size))
        return false;
    for (const char *line = text, *end = text + size, *stop; line < end; line = stop + 1) {
        stop = memchr(line, '\n', end - line);
        stop = stop ? stop : end;
        g_autofree char *words = g_strchug(g_strndup(line, stop - line));
        if (g_str_has_prefix(words, "---") || g_str_has_prefix(words, "define "))
            return false; // MIR or IR
        for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
            if (g_str_has_prefix(words, marks[i]))
                return true;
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
        fail_with(error, ERROR_BAD_INPUT,
                  "%s: error: it names no processor; if it is for AMDGPU, give one with --mcpu",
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
    return assembly_listing(assembly, function);
}
