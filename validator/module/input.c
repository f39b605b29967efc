#include "validator/module/input.h"

#include "core/gcn/mir/dumps.h"
#include "core/gcn/mir/translate.h"
#include "core/gcn/read/mir.h"
#include "core/llvm/inspect.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "validator/module/dumps.h"
#include "validator/module/foreign.h"
#include "validator/module/pasted.h"

enum { NESTING_LIMIT = 1000, LONGEST_ERROR = 2000 };
// A reader's time and memory are limited in proportion to the file.
static const double reading_seconds = 20, bytes_read_a_second = 1e5;
static const uint64_t reading_memory = UINT64_C(2) << 30, memory_for_each_byte = 200;

static InputKind kind_of_text(const GString *text) {
    if (mir_detect(text->str, text->len))
        return INPUT_MIR;
    if (dumps_count(text->str) > 1 || machine_dumps_detect(text->str))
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
        } else if (*at == '\n') {
            line++;
            line_start = at + 1;
        } else if (strchr(")]}>", *at) && depth) {
            depth--;
        } else if (strchr("([{<", *at) && ++depth > NESTING_LIMIT) {
            return fail_with(error, ERROR_BAD_INPUT,
                             "%s:%u:%td: error: brackets nest deeper than the limit of %d",
                             input->name, line, at - line_start + 1, NESTING_LIMIT);
        }
    }
    return true;
}

typedef struct {
    const char *name;
    const GString *bytes;
    LLVMModuleRef like;
    bool prints;
    unsigned lines_before;
    size_t assumed;
} Reading;

static LLVMModuleRef parse_reading(const Reading *reading, const GString *bytes, GError **error) {
    return module_parse_like(LLVMContextCreate(), bytes->str, bytes->len, reading->name,
                             reading->like, error);
}

static int read_module(void *context, GString *reply) {
    const Reading *reading = context;
    GError *error = NULL;
    LLVMModuleRef module = parse_reading(reading, reading->bytes, &error);
    if (module) {
        g_string_append(reply, reading->prints ? module_text(module) : "");
        return 0;
    }
    // Again as it stands in its file, so that the error has the right line and column.
    GString *in_place = g_string_new(g_strnfill(reading->lines_before, '\n'));
    GError *placed = NULL;
    if (reading->lines_before || reading->assumed)
        parse_reading(reading, g_string_append(in_place, reading->bytes->str + reading->assumed),
                      &placed);
    g_string_append(reply, (placed ? placed : error)->message);
    if (strstr(reply->str, "use of undefined value '@") && !strstr(reading->bytes->str, "declare "))
        g_string_append(
            reply, "\nThe file declares no function. Compiler Explorer filters declarations out.");
    return 1;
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
    const char *said = result.errors->str;
    if (result.end == PROCESS_EXITED && result.output->len)
        fail_with(error, ERROR_BAD_INPUT, "%.*s", LONGEST_ERROR, result.output->str);
    else if (process_lacked_memory(&result))
        fail_with(error, ERROR_BAD_INPUT, "%s: error: there is not enough memory to read it",
                  reading->name);
    else
        fail_with(error, ERROR_BAD_INPUT, "%s: error: invalid %s; LLVM's reader %s: %.*s",
                  reading->name, reading->prints ? "bitcode" : "IR", end,
                  (int)MIN(strcspn(said, "\n"), LONGEST_ERROR), said);
    return NULL;
}

Input *input_new(const char *name, GString *bytes, GError **error) {
    g_autoptr(Input) input = g_new(Input, 1);
    *input = (Input){.name = g_strdup(name), .text = bytes};
    if (bytes_are_bitcode(bytes->str, bytes->len)) {
        input->bitcode = bytes;
        input->text = read_in_child(&(Reading){name, bytes, .prints = true}, error);
        return input->text && check_nesting(input, error) ? g_steal_pointer(&input) : NULL;
    }
    if (assembly_detect_binary(bytes->str, bytes->len)) {
        input->kind = INPUT_ASSEMBLY;
        input->object = bytes;
        input->text = g_string_new(NULL);
        return g_steal_pointer(&input);
    }
    if (memchr(bytes->str, '\0', bytes->len)) {
        fail_with(error, ERROR_BAD_INPUT,
                  "%s: error: this binary file is not LLVM IR, bitcode, MIR or AMDGPU machine code",
                  name);
        return NULL;
    }
    if (!bytes->str[strspn(bytes->str, " \t\n")]) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: the file is empty", name);
        return NULL;
    }
    if (!pasted_clean(name, bytes, error) || !foreign_refuse(name, bytes->str, error))
        return NULL;
    input->kind = kind_of_text(bytes);
    if (input->kind != INPUT_IR)
        return g_steal_pointer(&input);
    dumps_comment_out_headings(bytes);
    input->note = pasted_lacks_attributes(bytes->str);
    return check_nesting(input, error) && pasted_mend_metadata(name, bytes, error)
               ? g_steal_pointer(&input)
               : NULL;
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
    if (input->object)
        g_string_free(input->object, TRUE);
    g_free(input);
}

// The processor that all of the module's functions that name one are for, or NULL.
static const char *cpu_of_module(LLVMModuleRef module) {
    const char *cpu = NULL;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *own =
            LLVMIsDeclaration(function) ? NULL : string_attribute(function, "target-cpu");
        if (own && cpu && !g_str_equal(own, cpu))
            return NULL;
        cpu = own ? own : cpu;
    }
    return cpu;
}

Assembly *input_assembly(const Input *input, LLVMModuleRef source, const char *cpu,
                         GError **error) {
    const GString *bytes = input->object ? input->object : input->text;
    if (input->kind == INPUT_MIR)
        return mir_assembly(bytes->str, bytes->len, input->name,
                            cpu || !source ? cpu : cpu_of_module(source), error);
    return assembly_read(bytes->str, bytes->len, input->name,
                         cpu || !source || !input->object ? cpu : cpu_of_module(source), error);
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
    input->assumed += strlen(line);
    if (input->bitcode)
        g_string_free(g_steal_pointer(&input->bitcode), TRUE);
}

LLVMModuleRef input_parse(const Input *input, LLVMContextRef context, LLVMModuleRef like,
                          GError **error) {
    g_autoptr(GString) tried =
        read_in_child(&(Reading){input->name, input->text, like,
                                 .lines_before = input->lines_before, .assumed = input->assumed},
                      error);
    return tried ? module_parse_like(context, input->text->str, input->text->len, input->name, like,
                                     error)
                 : NULL;
}
