// A MIR file is a series of YAML documents: the IR, then one for each function.
#include "core/gcn/read/mir.h"

#include "core/gcn/isa/words.h"
#include "core/gcn/read/mir_syntax.h"
#include "core/support/error.h"

#include <string.h>

typedef struct {
    const char *file;
    MirModule *module;
    bool is_from_llc;   // and not written by hand
    GPtrArray *defined; // the names of the functions of the embedded IR
    MirFunction *function;
    GHashTable *nodes; // by block name, plus one
    IndexVec listed;   // for each block, the line of its `successors:`, or 0
    unsigned line;     // from 1
    GError **error;
} Reader;

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

// The column is that of the subject, if the line has it.
static bool reject(const Reader *reader, const char *problem, const char *subject) {
    const char *line = reader->module->lines[reader->line - 1], *start = skip_blanks(line);
    const char *place = strstr(start, subject);
    return fail_with(reader->error, ERROR_BAD_INPUT, "%s:%u:%td: error: %s%s%.60s", reader->file,
                     reader->line, (place ? place : start) - line + 1, problem,
                     *subject ? ": " : "", subject);
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '-')
        length++;
    return length;
}

// What follows "key:" at the start of the text, or NULL.
static const char *value_of(const char *text, const char *key) {
    return g_str_has_prefix(text, key) && text[strlen(key)] == ':'
               ? skip_blanks(text + strlen(key) + 1)
               : NULL;
}

static void register_free(void *data) {
    MirRegister *reg = data;
    g_free(reg->name);
    g_free(reg->class_name);
    g_free(reg->type);
    g_free(reg);
}

static MirRegister *register_named(MirFunction *function, const char *text) {
    g_autofree char *name = g_strdup_printf("%%%.*s", (int)name_length(text), text);
    MirRegister *reg = g_hash_table_lookup(function->registers, name);
    if (!reg) {
        reg = g_new0(MirRegister, 1);
        reg->name = g_steal_pointer(&name);
        g_hash_table_insert(function->registers, reg->name, reg);
    }
    return reg;
}

static void set_class(MirRegister *reg, const char *text) {
    if (!reg->class_name)
        reg->class_name = g_strndup(text, name_length(text));
}

static bool is_virtual_register(const char *text) {
    static const char *const others[] = {"%bb.", "%stack.",  "%fixed-stack.", "%const.",
                                         "%ir.", "%subreg.", "%ir-block.",    "%jump-table."};
    for (size_t index = 0; index < G_N_ELEMENTS(others); index++)
        if (g_str_has_prefix(text, others[index]))
            return false;
    return *text == '%' && name_length(text + 1);
}

static void read_operand(Reader *reader, MirInstruction *instruction, const char *text,
                         size_t length, bool before_equals) {
    MirOperand operand = {.text = g_strndup(text, length), .block = NO_NODE};
    operand.is_definition = before_equals || mir_has_flag(operand.text, "def") ||
                            mir_has_flag(operand.text, "implicit-def");
    operand.is_undef = mir_has_flag(operand.text, "undef");
    const char *value = mir_skip_flags(operand.text);
    if (is_virtual_register(value)) {
        operand.reg = register_named(reader->function, value + 1);
        const char *colon = strchr(value, ':');
        if (colon)
            set_class(operand.reg, colon + 1);
        const char *type = strchr(value, '(');
        if (type && !operand.reg->type && !g_str_has_prefix(type, "(tied-def"))
            operand.reg->type = g_strndup(type + 1, strcspn(type + 1, ")"));
        if (operand.is_definition) {
            reader->function->is_ssa &= !operand.reg->definition;
            operand.reg->definition = instruction;
        }
    }
    VEC_PUSH(instruction->operands, operand);
}

static bool read_instruction(Reader *reader, char **source) {
    MirFunction *function = reader->function;
    MirLine line;
    const char *problem = mir_split_line(*source, &line);
    if (!problem) {
        MirInstruction *instruction = g_new(MirInstruction, 1);
        *instruction =
            (MirInstruction){.opcode = g_strndup(*source + line.opcode.start, line.opcode.length),
                             .block = function->blocks.count - 1,
                             .line = reader->line,
                             .source = source};
        VEC_PUSH(VEC_LAST(function->blocks).instructions, instruction);
        for (unsigned index = 0; index < line.operands.count; index++)
            read_operand(reader, instruction, *source + line.operands.at[index].start,
                         line.operands.at[index].length, index < line.definitions);
    }
    VEC_FREE(line.operands);
    return !problem || reject(reader, problem, skip_blanks(*source));
}

// "%bb.2" for the text "bb.2.name".
static char *block_key(const char *text) {
    return g_strdup_printf("%%%.*s",
                           (int)(strlen("bb.") + strspn(text + strlen("bb."), "0123456789")), text);
}

static bool start_block(Reader *reader, const char *text) {
    if (!g_ascii_isdigit(text[strlen("bb.")]) || !strchr(text, ':'))
        return reject(reader, "expected a block label like 'bb.0:'", text);
    MirFunction *function = reader->function;
    VEC_PUSH(function->blocks, (MirBlock){.name = block_key(text), .line = reader->line});
    VEC_PUSH(reader->listed, 0);
    return g_hash_table_insert(reader->nodes, VEC_LAST(function->blocks).name,
                               GUINT_TO_POINTER(function->blocks.count)) ||
           reject(reader, "a block is defined twice", text);
}

static bool read_body_line(Reader *reader, char **source) {
    const char *text = skip_blanks(*source);
    if (!*text || *text == ';' || *text == '}')
        return true;
    if (g_str_has_prefix(text, "bb."))
        return start_block(reader, text);
    if (!reader->function->blocks.count)
        return reject(reader, "expected a block label like 'bb.0:'", text);
    if (value_of(text, "successors"))
        VEC_LAST(reader->listed) = reader->line;
    else if (value_of(text, "liveins"))
        VEC_PUSH(VEC_LAST(reader->function->blocks).live_ins, reader->line);
    else
        return read_instruction(reader, source);
    return true;
}

static bool find_block(const Reader *reader, const char *reference, uint32_t *node) {
    g_autofree char *key = block_key(reference + 1);
    *node = GPOINTER_TO_UINT(g_hash_table_lookup(reader->nodes, key)) - 1;
    return *node != NO_NODE || reject(reader, "no such block", key);
}

static bool is_phi(const MirInstruction *instruction) {
    return g_str_equal(instruction->opcode, "PHI") || g_str_equal(instruction->opcode, "G_PHI");
}

static bool falls_through(const MirBlock *block) {
    static const char *const barriers[] = {"S_BRANCH", "S_ENDPGM",    "SI_RETURN",
                                           "S_SETPC",  "SI_TCRETURN", "SI_CS_CHAIN"};
    for (size_t index = 0; block->instructions.count && index < G_N_ELEMENTS(barriers); index++)
        if (g_str_has_prefix(VEC_LAST(block->instructions)->opcode, barriers[index]))
            return false;
    return true;
}

// Like llc, takes the successors of a block that lists none from its instructions.
static bool link_block(Reader *reader, uint32_t node) {
    MirFunction *function = reader->function;
    unsigned listed = reader->listed.at[node];
    VEC_EACH (instruction, function->blocks.at[node].instructions) {
        reader->line = (*instruction)->line;
        VEC_EACH (operand, (*instruction)->operands) {
            if (!g_str_has_prefix(operand->text, "%bb."))
                continue;
            if (!find_block(reader, operand->text, &operand->block))
                return false;
            if (!listed && !is_phi(*instruction))
                graph_add_edge(function->graph, node, operand->block);
        }
    }
    if (!listed) {
        if (node + 1 < function->blocks.count && falls_through(&function->blocks.at[node]))
            graph_add_edge(function->graph, node, node + 1);
        return true;
    }
    reader->line = listed;
    const char *list = reader->module->lines[listed - 1], *end = list + strcspn(list, ";");
    for (uint32_t next; (list = strstr(list, "%bb.")) && list < end; list++) {
        if (!find_block(reader, list, &next))
            return false;
        graph_add_edge(function->graph, node, next);
    }
    return true;
}

static bool check_phi(Reader *reader, const MirInstruction *phi) {
    reader->line = phi->line;
    const MirOperand *operands = phi->operands.at;
    if (!phi->operands.count || !operands[0].reg || !operands[0].is_definition)
        return reject(reader, "a PHI must define a virtual register", "");
    for (unsigned index = 1; index < phi->operands.count; index += 2) {
        if (operands[index].is_definition || operands[index].block != NO_NODE)
            return reject(reader, "expected a register to read", operands[index].text);
        if (!operands[index].reg)
            return reject(reader, "expected a virtual register", operands[index].text);
        if (!operands[index].reg->definition && !operands[index].is_undef)
            return reject(reader, "nothing defines the register", operands[index].reg->name);
        if (index + 1 == phi->operands.count || operands[index + 1].block == NO_NODE)
            return reject(reader, "expected a block after", operands[index].text);
        bool is_predecessor = false;
        VEC_EACH (from, reader->function->graph->predecessors[phi->block])
            is_predecessor |= *from == operands[index + 1].block;
        if (!is_predecessor)
            return reject(reader, "the PHI names a block that does not lead here",
                          operands[index + 1].text);
        if (index + 2 < phi->operands.count && g_str_has_prefix(operands[index + 2].text, "debug-"))
            break;
    }
    return true;
}

static bool finish_function(Reader *reader) {
    MirFunction *function = reader->function;
    if (!function->name)
        return reject(reader, "a function has no 'name:'", "");
    function->graph = graph_new(function->blocks.count);
    function->is_ssa &= g_hash_table_size(function->registers) || function->blocks.count <= 1;
    for (uint32_t node = 0; node < function->blocks.count; node++)
        if (!link_block(reader, node))
            return false;
    VEC_EACH (block, function->blocks)
        VEC_EACH (instruction, block->instructions)
            if (is_phi(*instruction) && !check_phi(reader, *instruction))
                return false;
    return true;
}

static void read_register_entry(Reader *reader, const char *text) {
    const char *id = strstr(text, "id:"), *class_name = strstr(text, "class:");
    if (id && class_name)
        set_class(register_named(reader->function, value_of(id, "id")),
                  value_of(class_name, "class"));
}

static bool is_marker(const char *line) {
    return g_str_has_prefix(line, "---") || g_str_has_prefix(line, "...");
}

static bool read_fields(Reader *reader, char **first, char **end) {
    MirFunction *function = reader->function;
    const char *field = "", *value;
    for (char **line = first; line < end; line++) {
        reader->line = line - reader->module->lines + 1;
        if (!**line || **line == '#')
            continue;
        if (g_ascii_isspace(**line) || **line == '-') {
            if (value_of(field, "body") && !read_body_line(reader, line))
                return false;
            if (value_of(field, "registers"))
                read_register_entry(reader, *line);
            continue;
        }
        field = *line;
        if (field[name_length(field)] != ':')
            return reject(reader, "expected 'key: value'", field);
        if ((value = value_of(field, "name")) && !function->name)
            function->name = word_unquote(g_strchomp(g_strdup(value)));
        if ((value = value_of(field, "isSSA")))
            function->is_ssa &= !g_str_has_prefix(value, "false");
    }
    return finish_function(reader);
}

// Takes `name`, which may be NULL.
static MirFunction *add_function(MirModule *module, char *name) {
    MirFunction *function = g_new(MirFunction, 1);
    *function = (MirFunction){
        .name = name,
        .registers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, register_free),
        .is_ssa = true};
    VEC_PUSH(module->functions, function);
    return function;
}

static bool read_function(Reader *reader, char **first, char **end) {
    reader->function = add_function(reader->module, NULL);
    reader->function->first = first - reader->module->lines;
    reader->function->end = end - reader->module->lines;
    g_autoptr(GHashTable) nodes = reader->nodes = g_hash_table_new(g_str_hash, g_str_equal);
    bool read = read_fields(reader, first, end);
    VEC_FREE(reader->listed);
    return read;
}

// From `@name(` or `@"na\6De"(`.
static char *ir_name(const char *at) {
    if (at[1] != '"')
        return g_strndup(at + 1, strcspn(at + 1, "("));
    GString *name = g_string_new(NULL);
    for (at += 2; *at && *at != '"'; at++) {
        bool is_byte = *at == '\\' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        g_string_append_c(
            name, is_byte ? g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]) : *at);
        at += is_byte ? 2 : g_str_has_prefix(at, "\\\\");
    }
    return g_string_free(name, false);
}

static void read_embedded_ir(Reader *reader, char **first, char **end) {
    static const char key[] = "\"target-cpu\"=\"";
    reader->module->first_ir = first - reader->module->lines;
    reader->module->end_ir = end - reader->module->lines;
    reader->is_from_llc = first < end && g_str_has_prefix(skip_blanks(*first), "; ModuleID");
    for (char **line = first; line < end; line++) {
        const char *cpu = strstr(*line, key), *name = strchr(*line, '@');
        if (cpu && !reader->module->cpu)
            reader->module->cpu = g_strndup(cpu + strlen(key), name_length(cpu + strlen(key)));
        if (g_str_has_prefix(skip_blanks(*line), "define ") && name && !g_ascii_isdigit(name[1]) &&
            !strstr(*line, " available_externally "))
            g_ptr_array_add(reader->defined, ir_name(name));
    }
}

// llc prints every function that its IR defines, so the user should hear of one that is missing.
static void add_missing_functions(const Reader *reader) {
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (function, reader->module->functions)
        g_hash_table_add(present, (*function)->name);
    for (unsigned i = 0; i < reader->defined->len; i++)
        if (!g_hash_table_contains(present, reader->defined->pdata[i]))
            add_function(reader->module, g_strdup(reader->defined->pdata[i]));
}

static bool is_blank(char **first, char **end) {
    while (first < end && (!*skip_blanks(*first) || *skip_blanks(*first) == '#'))
        first++;
    return first == end;
}

bool mir_detect(const char *text, size_t size) {
    for (const char *at = text, *end = text + size; at && at < end;) {
        const char *next = memchr(at, '\n', end - at);
        g_autofree char *line = g_strndup(at, (next ? next : end) - at);
        if (!is_blank(&line, &line + 1))
            return g_str_has_prefix(line, "---") ||
                   (value_of(line, "name") && g_strstr_len(text, (gssize)size, "\nbody:"));
        at = next ? next + 1 : NULL;
    }
    return false;
}

static bool read_documents(Reader *reader) {
    char **lines = reader->module->lines;
    for (char **first = lines, **end; *first; first = end) {
        bool is_ir = g_str_has_prefix(*first, "--- |"), is_open = g_str_has_prefix(*first, "---");
        first += is_marker(*first);
        for (end = first; *end && !is_marker(*end);)
            end++;
        if (is_ir)
            read_embedded_ir(reader, first, end);
        // YAML lets the last marker go, but llc always prints it.
        if (is_open && !*end && reader->is_from_llc) {
            reader->line = end - lines;
            return reject(reader, "the file ends without the '...' that closes llc's MIR", "");
        }
        if (!is_ir && !is_blank(first, end) && !read_function(reader, first, end))
            return false;
    }
    if (!reader->module->functions.count)
        return reject(reader, "the MIR holds no function", "");
    if (reader->is_from_llc)
        add_missing_functions(reader);
    return true;
}

MirModule *mir_parse(const char *text, size_t size, const char *name, GError **error) {
    if (!size || memchr(text, 0, size)) {
        fail_with(error, ERROR_BAD_INPUT, "%s:1:1: error: MIR is text, but this %s", name,
                  size ? "has a NUL byte" : "is empty");
        return NULL;
    }
    g_autoptr(MirModule) module = g_new0(MirModule, 1);
    g_autofree char *copy = g_strndup(text, size);
    module->lines = g_strsplit(copy, "\n", -1);
    g_autoptr(GPtrArray) defined = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {.file = name, .module = module, .defined = defined, .line = 1, .error = error};
    return read_documents(&reader) ? g_steal_pointer(&module) : NULL;
}

static void function_free(MirFunction *function) {
    VEC_EACH (block, function->blocks) {
        VEC_EACH (instruction, block->instructions) {
            VEC_EACH (operand, (*instruction)->operands)
                g_free(operand->text);
            VEC_FREE((*instruction)->operands);
            g_free((*instruction)->opcode);
            g_free(*instruction);
        }
        VEC_FREE(block->instructions);
        VEC_FREE(block->live_ins);
        g_free(block->name);
    }
    VEC_FREE(function->blocks);
    graph_free(function->graph);
    g_hash_table_unref(function->registers);
    g_free(function->name);
    g_free(function);
}

void mir_free(MirModule *module) {
    if (!module)
        return;
    VEC_EACH (function, module->functions)
        function_free(*function);
    VEC_FREE(module->functions);
    g_strfreev(module->lines);
    g_free(module->cpu);
    g_free(module);
}
