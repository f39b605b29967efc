#include "core/gcn/read/text.h"

#include "core/gcn/isa/opcode.h"
#include "core/gcn/isa/words.h"
#include "core/gcn/read/layout.h"
#include "core/support/error.h"

#include <string.h>

// Lines between two directives that are no code.
typedef struct {
    const char *begin, *end;
    DescriptorKind descriptor;
    unsigned key_column; // of metadata: where the keys of one function stand
    bool is_assembled;   // LLVM has dropped code object 2
} Region;

static const Region regions[] = {
    {".amdhsa_kernel", ".end_amdhsa_kernel", DESCRIPTOR_HSA, 0, true},
    {".amd_kernel_code_t", ".end_amd_kernel_code_t", DESCRIPTOR_KERNEL_CODE, 0, false},
    {".amdgpu_metadata", ".end_amdgpu_metadata", DESCRIPTOR_NONE, 4, true},
    {".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata", DESCRIPTOR_NONE, 4, false},
    {".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata", DESCRIPTOR_NONE, 8, false},
};

static const char identifier[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$";

typedef struct {
    const char *key;
    int64_t value;
} Declaration;

typedef struct {
    Assembly *assembly;
    GError **error;
    uint32_t line;
    const char *line_start;
    DataLine data; // this line
    bool is_data;  // so far, nothing speaks against that
    bool in_text, in_config, in_debug_info;
    Layout layout;
    const char *announced; // by the last `.type NAME,@function`
    Listing *open, *last;  // the function being read, and the one that comments describe
    VEC(int64_t) config;   // address and value, in turn
    const Region *region;  // or NULL
    Listing *described;    // by the descriptor, or by the current entry of the metadata
    VEC(Declaration) entry;
} Reader;

static void declare(Settings *settings, const char *key, const char *text) {
    int64_t value;
    if (word_integer(text, &value))
        settings_declare(settings, key, value);
}

// An entry of metadata names its function after some of its keys.
static void declare_later(Reader *reader, const char *key, const char *text) {
    int64_t value;
    if (word_integer(text, &value))
        VEC_PUSH(reader->entry, (Declaration){key, value});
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
            settings_declare(&reader->described->settings, declaration->key, declaration->value);
    reader->described = NULL;
    reader->entry.count = 0;
}

static void read_metadata(Reader *reader, char *line) {
    size_t column = strspn(line, " \t-"), key_column = reader->region->key_column;
    if (column < key_column || memchr(line, '-', key_column))
        end_entry(reader);
    char *key = line + column, *value = word_cut(key, ":");
    if (strstr(key, "(SPI_PS_INPUT_ADDR)") && !word_integer(value, &reader->assembly->ps_inputs))
        reader->assembly->ps_inputs = UNSAID;
    if (column != key_column)
        return;
    if (!strcmp(key, ".name") || g_str_has_prefix(key, ".entry_point"))
        reader->described = assembly_listing(reader->assembly, word_symbol(value));
    else
        declare_later(reader, key, value);
}

// ".amdhsa_ieee_mode 1" or "float_mode = 240"
static void read_descriptor(Reader *reader, char *key) {
    char *value = word_cut(key, " \t");
    value += strspn(value, "= \t");
    word_cut(value, ";");
    declare_later(reader, key, g_strchomp(value));
}

static void read_in_region(Reader *reader, char *line) {
    char *text = line + strspn(line, " \t");
    reader->is_data = reader->region->is_assembled;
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
        reader->is_data = region->is_assembled;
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

// Code object 3 lists the features that may be on, as "+xnack+sram-ecc".
static FeatureSetting feature_setting(const char *id, const char *feature, const char *old_name) {
    const char *found = strstr(id, feature);
    if (found)
        return found[strlen(feature)] == '+' ? FEATURE_ON : FEATURE_OFF;
    return strchr(id, '+') && !strchr(id, ':') && !strstr(id, old_name) ? FEATURE_OFF : FEATURE_ANY;
}

// "amdgcn-amd-amdhsa--gfx90a:xnack+"
static void read_target(Assembly *assembly, const char *id) {
    TargetId *target = &assembly->target;
    target->system = strstr(id, "-amdhsa-")   ? SYSTEM_HSA
                     : strstr(id, "-amdpal-") ? SYSTEM_PAL
                     : strstr(id, "-mesa3d-") ? SYSTEM_MESA
                                              : SYSTEM_NONE;
    target->xnack = feature_setting(id, ":xnack", "+xnack");
    target->sram_ecc = feature_setting(id, ":sramecc", "+sram-ecc");
    const char *cpu = strstr(id, "-gfx");
    if (cpu)
        target->cpu =
            g_string_chunk_insert_len(assembly->strings, cpu + 1, (gssize)strcspn(cpu + 1, ":+\""));
}

// "f.num_vgpr, 3"
static void read_symbol_value(Reader *reader, char *symbol) {
    char *value = word_cut(symbol, ",");
    symbol = word_symbol(symbol);
    if (!g_strcmp0(symbol, reader->announced))
        reader->announced = NULL; // an alias has no code of its own
    char *dot = strrchr(symbol, '.');
    if (!dot)
        return;
    *dot = '\0';
    Listing *listing = assembly_listing(reader->assembly, symbol);
    if (listing)
        declare(&listing->settings, dot + 1, value);
}

static bool is_numbered(const char *label) {
    return g_ascii_isdigit(label[*label == '-']);
}

static bool find_target(const Reader *reader, GHashTable *labels, Statement *statement) {
    size_t length = strcspn(statement->text, " \t");
    g_autofree char *mnemonic = g_strndup(statement->text, length);
    const char *label = statement->text + length + strspn(statement->text + length, " \t");
    if (!(opcode_named(mnemonic)->traits & BRANCHES) || is_numbered(label))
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

static bool begin_function(Reader *reader, const char *name, const char *spelling) {
    Assembly *assembly = reader->assembly;
    if (!end_function(reader))
        return false;
    if (g_hash_table_contains(assembly->by_name, name))
        return reject(reader, statement_at(reader, name), "a second definition of", name);
    Listing *listing = listing_new(name);
    listing->spelling = spelling;
    listing->is_misaligned = !layout_begin_function(&reader->layout);
    listing->index = assembly->listings->len;
    for (uint32_t i = 0; i + 1 < reader->config.count; i += 2)
        if (reader->config.at[i + 1] >= 0)
            settings_declare_register(&listing->settings, reader->config.at[i],
                                      reader->config.at[i + 1]);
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

static bool changes_nothing(const char *directive) {
    static const char *const prefixes[] = {
        ".loc",    ".file",  ".cfi_",    ".globl",           ".protected",        ".weak",
        ".hidden", ".ident", ".addrsig", ".hsa_code_object", ".amdgpu_hsa_kernel"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(directive, prefixes[i]))
            return true;
    return false;
}

static void switch_section(Reader *reader, const char *directive, const char *name) {
    reader->in_text = !strcmp(directive, ".text") ||
                      g_str_has_prefix(name + (*name == '"'), ".text") ||
                      (reader->open && reader->layout.is_executable);
    reader->in_config = g_str_has_prefix(name, ".AMDGPU.config");
    reader->in_debug_info =
        g_str_has_prefix(name, ".debug") || g_str_has_prefix(name, ".AMDGPU.disasm");
    reader->is_data = !reader->in_debug_info;
}

static bool read_size(Reader *reader, char *symbol) {
    word_cut(symbol, ",");
    const Listing *listing = assembly_listing(reader->assembly, word_symbol(symbol));
    reader->is_data &= !listing;
    return !listing || listing != reader->open || end_function(reader);
}

static void add_statement(Reader *reader, Statement statement) {
    VEC_PUSH(reader->open->statements, statement);
    if (!statement.is_label)
        layout_add_code(&reader->layout);
    reader->is_data = false;
}

static bool read_directive(Reader *reader, char *name) {
    char *end = name + strcspn(name, " \t"), *rest = word_cut(name, " \t");
    int64_t value;
    layout_read_directive(&reader->layout, name, rest, is_in_code(reader));
    if (!strcmp(name, ".text") || !strcmp(name, ".section") || !strcmp(name, ".data") ||
        !strcmp(name, ".rodata") || !strcmp(name, ".bss")) {
        switch_section(reader, name, rest);
    } else if (!strcmp(name, ".amdgcn_target") || !strcmp(name, ".amd_amdgpu_isa")) {
        read_target(reader->assembly, rest);
        reader->is_data = false;
    } else if (!strcmp(name, ".type")) {
        if (!strcmp(word_cut(rest, ","), "@function"))
            reader->announced = word_symbol(rest);
        reader->is_data = false;
    } else if (!strcmp(name, ".size")) {
        return read_size(reader, rest);
    } else if (!strcmp(name, ".set")) {
        read_symbol_value(reader, rest);
    } else if (reader->in_config && !strcmp(name, ".long")) {
        VEC_PUSH(reader->config, word_integer(rest, &value) ? value : -1);
        reader->is_data = false;
    } else if (changes_nothing(name)) {
        reader->is_data = false;
    } else if (!begin_region(reader, name, rest) && is_in_code(reader)) {
        *end = *rest ? ' ' : '\0';
        add_statement(reader, statement_at(reader, name));
    }
    return true;
}

static bool read_label(Reader *reader, char *label) {
    char *spelling =
        *label == '"' ? g_string_chunk_insert(reader->assembly->strings, label) : label;
    const char *name = word_symbol(label);
    bool is_local = name != label || g_str_has_suffix(name, "$local");
    if (g_str_has_prefix(label, ".Lfunc_end"))
        return end_function(reader);
    if (!g_strcmp0(name, reader->announced) || (reader->in_text && !is_local && !reader->open)) {
        reader->is_data = false;
        return begin_function(reader, name, spelling);
    }
    Statement statement = statement_at(reader, label);
    statement.is_label = true;
    statement.code = spelling;
    if (is_in_code(reader))
        add_statement(reader, statement);
    else if (name != label && !reader->in_text)
        reader->data.private_label = name;
    return true;
}

// Whether an instruction exists and takes these operands is left to the assembler.
static bool read_instruction(Reader *reader, const char *text) {
    layout_read_instruction(&reader->layout, text, is_in_code(reader));
    if (!is_in_code(reader)) {
        reader->is_data &= strchr(text, '=') != NULL;
        return true;
    }
    Statement statement = statement_at(reader, text);
    if (!g_ascii_isalpha(*text) || !strchr(" \t", text[strspn(text, identifier)]))
        return reject(reader, statement, "expected an instruction, not", text);
    int depth = 0;
    for (const char *at = text; depth >= 0 && *(at = word_end(at, "()[]")); at++)
        depth += *at == '(' || *at == '[' ? 1 : -1;
    if (depth || g_str_has_suffix(text, ","))
        return reject(reader, statement, "malformed operands in", text);
    add_statement(reader, statement);
    return true;
}

// "NumVgprs: 3"
static void read_comment(Reader *reader, char *comment) {
    char *colon = strrchr(comment, ':');
    if (!colon || !reader->last || reader->open)
        return;
    char *value = word_cut(colon, ":");
    word_cut(value, " \t");
    declare(&reader->last->comments, comment, value);
}

// Returns the comment that ends the line. One between /* and */ becomes spaces.
static char *cut_comment(Reader *reader, char *line) {
    char *at = *line == '#' ? line : word_end(line, ";/");
    for (; *at == '/' && at[1] != '/'; at = word_end(at + 1, ";/")) {
        if (at[1] != '*')
            continue;
        const char *end = strstr(at + strlen("/*"), "*/");
        if (end)
            memset(at, ' ', end + strlen("*/") - at);
        else
            layout_open_comment(&reader->layout);
    }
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
    char *comment = cut_comment(reader, line);
    line += strspn(line, " \t");
    reader->is_data = *g_strchomp(line) && !reader->in_debug_info;
    reader->data.group = reader->line;
    if (!*line)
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

bool text_read(Assembly *assembly, const char *text, size_t size, GError **error) {
    Reader reader = {assembly, error, .in_text = true, .layout = layout_begin()};
    const char *whole = g_string_chunk_insert_len(assembly->strings, text, (gssize)size);
    char *cut_up = g_string_chunk_insert_len(assembly->strings, text, (gssize)size);
    bool good = true;
    for (char *line = cut_up, *next; good && line; line = next) {
        if ((next = strchr(line, '\n')))
            *next++ = '\0';
        reader.line++;
        reader.line_start = line;
        reader.data = (DataLine){whole + (line - cut_up), reader.line, reader.data.group, NULL};
        good = read_line(&reader, line);
        if (reader.is_data)
            VEC_PUSH(assembly->data_lines, reader.data);
    }
    good = good && read_end(&reader);
    assembly->layout_doubt = layout_end(&reader.layout);
    VEC_FREE(reader.config);
    VEC_FREE(reader.entry);
    for (unsigned i = 0; i < assembly->listings->len; i++) {
        Listing *listing = assembly->listings->pdata[i];
        if (listing->descriptor == DESCRIPTOR_HSA)
            settings_complete_for_hsa(&listing->settings);
    }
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
