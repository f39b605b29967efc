// The C API has no assembler, but compiles a module whose only content is inline assembly. The text
// is laid out anew for that: first the data, and then each statement of the code after a mark.
#include "core/gcn/read/assemble.h"

#include "core/gcn/isa/target.h"
#include "core/llvm/target.h"
#include "core/support/process.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ATTEMPTS = 4, NO_INSTRUCTION = 0xff };
static const double seconds_to_assemble = 60;
static const uint64_t memory_to_assemble = UINT64_C(2) << 30;
static const char private_mark[] = "wavecheck.private.";

// Where a line that the assembler gets comes from. Neither is set for one that is made up.
typedef struct {
    const DataLine *data;
    const Statement *statement;
} LineOrigin;

typedef struct {
    const Assembly *assembly;
    Assembled *assembled;
    GHashTable *dropped_groups;
    GString *text;
    VEC(LineOrigin) lines;
    LLVMTargetMachineRef machine;
} Assembler;

static void end_line(Assembler *assembler, LineOrigin origin) {
    g_string_append_c(assembler->text, '\n');
    VEC_PUSH(assembler->lines, origin);
}

// LLVM never finishes padding an odd number of bytes with instructions, so `filler` comes first.
static void pad_to_dword(Assembler *assembler, const char *text, LineOrigin origin, int filler) {
    static const char directive[] = ".p2align";
    text += strspn(text, " \t");
    if (!g_str_has_prefix(text, directive) || strchr(text, ','))
        return;
    uint64_t power = g_ascii_strtoull(text + strlen(directive), NULL, 0);
    g_string_append_printf(assembler->text, ".p2align %d, %d", (int)MIN(power, 2), filler);
    end_line(assembler, origin);
}

// An object keeps no private symbol, so each gets an alias.
static void write_data(Assembler *assembler, const DataLine *data) {
    if (g_hash_table_contains(assembler->dropped_groups, GUINT_TO_POINTER(data->group)))
        return;
    if (data->private_label)
        g_string_append_printf(assembler->text, "%s%td: ", private_mark,
                               data - assembler->assembly->data_lines.at);
    g_autoptr(GString) line = g_string_new_len(data->text, (gssize)strcspn(data->text, "\n"));
    // LLVM assembles the text as part of an empty module, for which it sets these symbols to 0.
    if (!strchr(line->str, '"') || g_str_has_prefix(line->str + strspn(line->str, " \t"), ".set"))
        g_string_replace(line, "amdgpu.max_num_", "wavecheck.max_num_", 0);
    pad_to_dword(assembler, line->str, (LineOrigin){.data = data}, 0);
    g_string_append(assembler->text, line->str);
    end_line(assembler, (LineOrigin){.data = data});
}

static char *mark_of(const Listing *listing, uint32_t index) {
    return g_strdup_printf("wavecheck.%u.%u", listing->index, index);
}

// Anything else, a macro say, would not stay between two marks.
static bool only_lays_bytes(const char *directive) {
    static const char *const names[] = {".byte", ".short", ".long",   ".int",
                                        ".quad", ".fill",  ".p2align"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_has_prefix(directive, names[i]))
            return true;
    return false;
}

static void write_statement(Assembler *assembler, const Statement *statement) {
    GHashTable *refusals = assembler->assembled->refusals;
    if (*statement->text == '.' && !statement->is_label && !only_lays_bytes(statement->text))
        g_hash_table_insert(refusals, GUINT_TO_POINTER(statement->line),
                            g_strdup("no instruction"));
    if (!statement->is_label)
        pad_to_dword(assembler, statement->text, (LineOrigin){0}, NO_INSTRUCTION);
    if (statement->is_label)
        g_string_append_printf(assembler->text, "%s:", statement->code);
    else if (g_hash_table_contains(refusals, GUINT_TO_POINTER(statement->line)))
        g_string_append(assembler->text, "s_nop 0");
    else
        g_string_append(assembler->text, statement->text);
}

static void write_function(Assembler *assembler, const Listing *listing) {
    static const char alignment[] = ".p2align 8";
    pad_to_dword(assembler, alignment, (LineOrigin){0}, NO_INSTRUCTION);
    g_string_append(assembler->text, alignment);
    end_line(assembler, (LineOrigin){0});
    g_string_append_printf(assembler->text, "%s:", listing->spelling);
    end_line(assembler, (LineOrigin){0});
    for (uint32_t i = 0; i <= listing->statements.count; i++) {
        const Statement *statement =
            i < listing->statements.count ? &listing->statements.at[i] : NULL;
        g_autofree char *mark = mark_of(listing, i);
        g_string_append_printf(assembler->text, "%s: ", mark);
        if (statement)
            write_statement(assembler, statement);
        end_line(assembler, (LineOrigin){.statement = statement});
    }
}

static void write_text(Assembler *assembler) {
    g_string_truncate(assembler->text, 0);
    assembler->lines.count = 0;
    VEC_EACH (data, assembler->assembly->data_lines)
        write_data(assembler, data);
    g_string_append(assembler->text, ".text");
    end_line(assembler, (LineOrigin){0});
    for (unsigned i = 0; i < assembler->assembly->listings->len; i++)
        write_function(assembler, assembler->assembly->listings->pdata[i]);
}

// "<inline asm>:6:22: invalid operand", and then the line.
static void print_error(LLVMDiagnosticInfoRef diagnostic, void *has_failed) {
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(diagnostic);
    fprintf(stderr, "%.*s\n", (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
    *(bool *)has_failed = true;
}

static int run_llvm(void *context, GString *reply) {
    const Assembler *assembler = context;
    bool has_failed = false;
    LLVMContextRef llvm = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(llvm, print_error, &has_failed);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("text", llvm);
    LLVMSetTarget(module, LLVMGetTargetMachineTriple(assembler->machine));
    LLVMSetModuleInlineAsm2(module, assembler->text->str, assembler->text->len);
    LLVMMemoryBufferRef object;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(assembler->machine, module, LLVMObjectFile, &message,
                                            &object))
        return 1;
    g_string_append_len(reply, LLVMGetBufferStart(object), (gssize)LLVMGetBufferSize(object));
    return has_failed;
}

static void note_failure(Assembled *assembled, uint32_t line, const char *message) {
    if (!assembled->failure)
        assembled->failure = line ? g_strdup_printf("%.200s at line %u", message, line)
                                  : g_strdup_printf("%.200s", message);
}

// What a directive says of the code is also read from its text, but data that is left out is lost.
static bool only_describes(const DataLine *data) {
    const char *text = data->text + strspn(data->text, " \t");
    return data->group != data->line || g_str_has_prefix(text, ".amdhsa_") ||
           g_str_has_prefix(text, ".amdgpu_") || g_str_has_prefix(text, ".set");
}

// A directive may be unknown because it is an older LLVM's, but no LLVM can encode such a value.
static bool is_about_value(const char *message) {
    static const char *const words[] = {"range", "exceeds", "too many", "too large"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(message, words[i]))
            return true;
    return false;
}

// Leaves out the line that the error is about. False if that is not possible.
static bool leave_out(Assembler *assembler, const char *error) {
    static const char prefix[] = "<inline asm>:";
    char *end = NULL;
    uint64_t line =
        g_str_has_prefix(error, prefix) ? g_ascii_strtoull(error + strlen(prefix), &end, 10) : 0;
    if (!line || line > assembler->lines.count || !strstr(end, ": "))
        return false;
    const char *message = strstr(end, ": ") + strlen(": ");
    LineOrigin from = assembler->lines.at[line - 1];
    if (from.data) {
        if (!only_describes(from.data) || is_about_value(message))
            note_failure(assembler->assembled, from.data->line, message);
        return g_hash_table_add(assembler->dropped_groups, GUINT_TO_POINTER(from.data->group));
    }
    gpointer key = GUINT_TO_POINTER(from.statement ? from.statement->line : 0);
    return key && !from.statement->is_label &&
           !g_hash_table_contains(assembler->assembled->refusals, key) &&
           g_hash_table_insert(assembler->assembled->refusals, key, g_strdup(message));
}

static void name_private_symbols(const Assembly *assembly, CodeObject *object) {
    VEC_EACH (symbol, object->elf.symbols) {
        uint64_t index = g_str_has_prefix(symbol->name, private_mark)
                             ? g_ascii_strtoull(symbol->name + strlen(private_mark), NULL, 10)
                             : UINT64_MAX;
        if (index >= assembly->data_lines.count || !assembly->data_lines.at[index].private_label)
            continue;
        symbol->name = assembly->data_lines.at[index].private_label;
        g_hash_table_insert(object->symbols, (char *)symbol->name, symbol);
    }
}

// Returns whether another attempt may get further.
static bool attempt(Assembler *assembler) {
    Assembled *assembled = assembler->assembled;
    g_autoptr(GError) error = NULL;
    g_auto(ProcessResult) result = {0};
    write_text(assembler);
    ProcessLimits limits = {seconds_to_assemble, .memory = memory_to_assemble};
    if (!process_call(run_llvm, assembler, &limits, &result, &error)) {
        note_failure(assembled, 0, error->message);
        return false;
    }
    if (process_succeeded(&result)) {
        g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_steal_pointer(&result.output));
        if ((assembled->object = object_read(bytes, &error)))
            name_private_symbols(assembler->assembly, assembled->object);
        else
            note_failure(assembled, 0, error->message);
        return false;
    }
    g_auto(GStrv) errors = g_strsplit(result.errors->str, "\n", 0);
    bool has_changed = false;
    for (char **line = errors; *line; line++)
        has_changed |= leave_out(assembler, *line);
    g_autofree char *end = process_describe_end(&result);
    if (!has_changed)
        note_failure(assembled, 0, errors[0] && *errors[0] ? errors[0] : end);
    return has_changed;
}

static LLVMTargetMachineRef machine_for(const TargetId *target, Dialect dialect) {
    uint32_t features = gcn_target_features(dialect.cpu);
    g_autoptr(GString) attributes = g_string_new(NULL);
    g_string_printf(attributes, "+wavefrontsize%u", dialect.wave_size);
    if (features & GFX11_UP)
        g_string_append(attributes, dialect.has_halves ? ",+real-true16" : ",-real-true16");
    if (target->xnack && features & GFX9_10)
        g_string_append(attributes, target->xnack == FEATURE_ON ? ",+xnack" : ",-xnack");
    // Only HSA's assembler knows descriptors. The system does not change an instruction's bytes.
    return target_machine(&(TargetSpec){"amdgcn-amd-amdhsa", gcn_target_current_name(dialect.cpu),
                                        attributes->str, LLVMCodeGenLevelNone, false},
                          NULL);
}

const Assembled *assemble(const Assembly *assembly, Dialect dialect) {
    for (unsigned i = 0; i < assembly->assembled->len; i++) {
        const Assembled *known = assembly->assembled->pdata[i];
        if (!strcmp(known->dialect.cpu, dialect.cpu) &&
            known->dialect.wave_size == dialect.wave_size &&
            known->dialect.has_halves == dialect.has_halves)
            return known;
    }
    Assembled *assembled = g_new(Assembled, 1);
    dialect.cpu = g_string_chunk_insert(assembly->strings, dialect.cpu);
    *assembled = (Assembled){dialect, .refusals = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_ptr_array_add(assembly->assembled, assembled);

    g_autoptr(GHashTable) dropped_groups = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Assembler assembler = {assembly, assembled, dropped_groups, text,
                           .machine = machine_for(&assembly->target, dialect)};
    for (unsigned i = 0; assembler.machine && i < MOST_ATTEMPTS && attempt(&assembler); i++)
        continue;
    if (!assembled->object)
        note_failure(assembled, 0, "errors without end");
    VEC_FREE(assembler.lines);
    return assembled;
}

void assembled_free(Assembled *assembled) {
    object_free(assembled->object);
    g_free(assembled->failure);
    g_hash_table_unref(assembled->refusals);
    g_free(assembled);
}

uint64_t assembled_address(const Assembled *assembled, const Listing *listing, uint32_t index) {
    g_autofree char *mark = mark_of(listing, index);
    const ElfSymbol *symbol = object_symbol(assembled->object, mark);
    return symbol ? symbol->address : 0;
}
