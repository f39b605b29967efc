#include "validator/module/input.h"

#include "core/gcn/assembly.h"
#include "core/gcn/mir.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/process.h"

enum { NESTING_LIMIT = 1000, LONGEST_ERROR = 2000 };
static const char dump_mark[] = "*** IR Dump ";
// A reader's time and memory are limited in proportion to the file.
static const double reading_seconds = 20, bytes_read_a_second = 1e5;
static const uint64_t reading_memory = UINT64_C(2) << 30, memory_for_each_byte = 200;

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

// The text after the mark, if this line heads a dump.
static const char *dump_heading(const char *line) {
    line += strspn(line, "; ");
    return g_str_has_prefix(line, dump_mark) ? line + strlen(dump_mark) : NULL;
}

static InputKind kind_of_text(const GString *text) {
    if (mir_detect(text->str, text->len))
        return INPUT_MIR;
    unsigned dumps = 0;
    for (const char *line = text->str; *line; line = next_line(line))
        dumps += dump_heading(line) != NULL;
    if (dumps > 1)
        return INPUT_DUMPS;
    return assembly_detect(text->str, text->len) ? INPUT_ASSEMBLY : INPUT_IR;
}

// LLVM's parser recurses on brackets.
static bool check_nesting(const Input *input, GError **error) {
    unsigned depth = 0, line = 1;
    const char *line_start = input->text->str;
    for (const char *at = line_start; *at; at++) {
        if (*at == ';' || *at == '"') {
            bool is_string = *at == '"';
            at += strcspn(at + 1, is_string ? "\"\n" : "\n");
            at += is_string && at[1] == '"';
        } else if (*at == '\n')
            line++, line_start = at + 1;
        else if (strchr(")]}>", *at) && depth)
            depth--;
        else if (strchr("([{<", *at) && ++depth > NESTING_LIMIT)
            return fail_with(error, ERROR_BAD_INPUT,
                             "%s:%u:%td: error: brackets nest deeper than the limit of %d",
                             input->name, line, at - line_start + 1, NESTING_LIMIT);
    }
    return true;
}

typedef struct {
    const char *name;
    const GString *bytes;
    LLVMModuleRef like;
    bool prints;
} Reading;

static int read_module(void *context, GString *reply) {
    const Reading *reading = context;
    GError *error = NULL;
    LLVMModuleRef module =
        module_parse_like(LLVMContextCreate(), reading->bytes->str, reading->bytes->len,
                          reading->name, reading->like, &error);
    if (!module || reading->prints)
        g_string_append(reply, module ? module_text(module) : error->message);
    return !module;
}

// Returns the module's text if it was asked for, else an empty one.
static GString *read_in_child(Reading *reading, GError **error) {
    size_t size = reading->bytes->len;
    ProcessLimits limits = {.timeout = reading_seconds + (double)size / bytes_read_a_second,
                            .memory = reading_memory + size * memory_for_each_byte};
    g_auto(ProcessResult) result = {0};
    if (!process_call(read_module, reading, &limits, &result, error))
        return NULL;
    if (process_succeeded(&result))
        return g_steal_pointer(&result.output);
    g_autofree char *end = process_describe_end(&result);
    char *said = result.errors->str;
    if (result.end == PROCESS_EXITED && result.output->len)
        fail_with(error, ERROR_BAD_INPUT, "%.*s", LONGEST_ERROR, result.output->str);
    else if (strstr(said, "out of memory") || strstr(said, "bad_alloc") || strstr(said, "allocate"))
        fail_with(error, ERROR_BAD_INPUT, "%s: error: there is not enough memory to read it",
                  reading->name);
    else
        fail_with(error, ERROR_BAD_INPUT, "%s: error: invalid %s; LLVM's reader %s: %.*s",
                  reading->name, reading->prints ? "bitcode" : "IR", end,
                  (int)MIN(strcspn(said, "\n"), LONGEST_ERROR), said);
    return NULL;
}

// Older LLVMs print the heading of a dump without the semicolon of a comment.
static void comment_out_heading(GString *text) {
    for (const char *line = text->str; *line; line = next_line(line))
        if (g_str_has_prefix(line, dump_mark))
            text->str[line - text->str] = ';';
}

Input *input_new(const char *name, GString *bytes, GError **error) {
    g_autoptr(Input) input = g_new(Input, 1);
    *input = (Input){.name = g_strdup(name), .text = bytes};
    if (bytes_are_bitcode(bytes->str, bytes->len)) {
        input->bitcode = bytes;
        input->text = read_in_child(&(Reading){name, bytes, .prints = true}, error);
        return input->text && check_nesting(input, error) ? g_steal_pointer(&input) : NULL;
    }
    if (memchr(bytes->str, '\0', bytes->len)) {
        fail_with(error, ERROR_BAD_INPUT,
                  "%s: error: this binary file is not LLVM IR, bitcode, MIR or AMDGPU assembly",
                  name);
        return NULL;
    }
    if (!bytes->str[strspn(bytes->str, " \t\n")]) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: the file is empty", name);
        return NULL;
    }
    input->kind = kind_of_text(bytes);
    if (input->kind == INPUT_IR)
        comment_out_heading(bytes);
    return input->kind != INPUT_IR || check_nesting(input, error) ? g_steal_pointer(&input) : NULL;
}

Input *input_read(const char *path, GError **error) {
    GString *bytes = file_read(path, error);
    return bytes ? input_new(file_display_name(path), bytes, error) : NULL;
}

void input_free(Input *input) {
    g_free(input->name);
    if (input->text)
        g_string_free(input->text, TRUE);
    if (input->bitcode)
        g_string_free(input->bitcode, TRUE);
    g_free(input);
}

static const char *next_heading(const char *line) {
    while (*line && !dump_heading(line))
        line = next_line(line);
    return line;
}

GPtrArray *input_split_dumps(const Input *input, GError **error) {
    g_autoptr(GPtrArray) dumps = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    for (const char *line = next_heading(input->text->str), *end; *line; line = end) {
        const char *heading = dump_heading(line), *body = next_line(line);
        end = next_heading(body);
        // -print-changed also prints the headings of passes that changed nothing.
        if (!g_strstr_len(body, end - body, "define "))
            continue;
        if (!g_strstr_len(body, end - body, "; ModuleID")) {
            fail_with(error, ERROR_BAD_INPUT,
                      "%s: error: a dump is not a whole module; add -print-module-scope",
                      input->name);
            return NULL;
        }
        const char *pass = g_str_has_prefix(heading, "After ") ? heading + strlen("After ") : "";
        g_autofree char *name = g_strndup(pass, strcspn(pass, "*\n"));
        char *place = strstr(name, " on ");
        if (place)
            *place = '\0';
        GString *text = g_string_new(NULL);
        for (const char *at = body; at < end; at = next_line(at))
            if (!g_str_has_prefix(at, "*** "))
                g_string_append_len(text, at, next_line(at) - at);
        Input *dump = input_new(g_strchomp(name), text, error);
        if (!dump)
            return NULL;
        g_ptr_array_add(dumps, dump);
    }
    return g_steal_pointer(&dumps);
}

void input_assume(Input *input, const char *key, const char *value) {
    if (input->kind != INPUT_IR || !*value)
        return;
    g_autofree char *stated = module_stated(input->text->str, input->text->len, key);
    if (stated)
        return;
    // On the first line, so that later ones keep their numbers.
    g_autofree char *line = g_strdup_printf("%s = \"%s\" ", key, value);
    g_string_prepend(input->text, line);
    if (input->bitcode)
        g_string_free(g_steal_pointer(&input->bitcode), TRUE);
}

LLVMModuleRef input_parse(const Input *input, LLVMContextRef context, LLVMModuleRef like,
                          GError **error) {
    g_autoptr(GString) tried =
        read_in_child(&(Reading){input->name, input->text, like, false}, error);
    return tried ? module_parse_like(context, input->text->str, input->text->len, input->name, like,
                                     error)
                 : NULL;
}
