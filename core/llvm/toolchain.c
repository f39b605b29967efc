#include "core/llvm/toolchain.h"

#include "core/llvm/dialect.h"
#include "core/support/error.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>

static const uint64_t compiler_memory_limit = UINT64_C(8) << 30;
static const double version_timeout = 60;

GQuark compiler_error_quark(void) {
    return g_quark_from_static_string("wavecheck-compiler");
}

bool toolchain_fail(const char *name, const ProcessResult *result, GError **error) {
    g_autofree char *end = process_describe_end(result);
    g_autofree char *said = g_strchomp(g_utf8_make_valid(result->errors->str, -1));
    bool broke_module =
        strstr(said, "Broken module found") || strstr(said, "Broken function found");
    bool is_fault = result->end != PROCESS_EXITED || result->code > 128 || broke_module ||
                    strstr(said, "LLVM ERROR:") || strstr(said, "Stack dump:");
    if (!is_fault)
        return fail_with(error, ERROR_BAD_INPUT, "%s %s%s%s", name, end, *said ? ": " : "", said);
    CompilerFault fault = broke_module ? COMPILER_INVALID_IR : COMPILER_CRASHED;
    if (result->end == PROCESS_TIMED_OUT || result->end == PROCESS_OUT_OF_MEMORY)
        fault = COMPILER_HUNG;
    g_set_error(error, COMPILER_ERROR, (int)fault, "%s %s%s%s", name, end, *said ? "\n" : "", said);
    return false;
}

char *toolchain_run(const char *const *argv, const GString *input, double timeout, GError **error) {
    g_auto(ProcessResult) result = {0};
    ProcessLimits limits = {.timeout = timeout, .memory = compiler_memory_limit};
    if (!process_run(argv, input, &limits, &result, error))
        return NULL;
    if (process_succeeded(&result))
        return g_string_free(g_steal_pointer(&result.output), FALSE);
    toolchain_fail(argv[0], &result, error);
    return NULL;
}

char *toolchain_bundled(const char *tool) {
    return g_build_filename(WAVECHECK_LLVM_BINDIR, tool, NULL);
}

char *toolchain_version(const char *program, GError **error) {
    if (!program) {
        unsigned major, minor, patch;
        LLVMGetVersion(&major, &minor, &patch);
        return g_strdup_printf("%u.%u.%u", major, minor, patch);
    }
    static GHashTable *versions; // by program
    if (!versions)
        versions = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(versions, program))
        return g_strdup(g_hash_table_lookup(versions, program));
    const char *argv[] = {program, "--version", NULL};
    g_autofree char *said = toolchain_run(argv, NULL, version_timeout, error);
    static const char label[] = "LLVM version ";
    const char *version = said ? strstr(said, label) : NULL;
    if (!version) {
        fail_with(error, ERROR_BAD_INPUT, "'%s --version' names no LLVM version", program);
        return NULL;
    }
    version += strlen(label);
    char *number = g_strndup(version, strcspn(version, " \r\n"));
    g_hash_table_insert(versions, g_strdup(program), number);
    return g_strdup(number);
}

void toolchain_respell(const char *program, GString *ir) {
    g_autofree char *version = program ? toolchain_version(program, NULL) : NULL;
    if (version)
        dialect_restrict(ir, (unsigned)g_ascii_strtoull(version, NULL, 10));
}

bool toolchain_flags_are_safe(const char *flags) {
    // No path, no response file and no quoting.
    static const char plain_flags[] = "^[\\w,+= -]*$";
    static const char outside_flags[] =
        "(^| )--?(o|I[\\w-]*|load[\\w-]*|print-changed[\\w-]*|time-trace[\\w-]*|"
        "[\\w-]*(plugin|file|output|path|interactive)[\\w-]*|"
        "([\\w-]*-)?(dir|directory|exec-on|dot|view|save|write|log|graph)(-[\\w-]*)?)(=| |$)";
    GRegexCompileFlags mode = G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY;
    return g_regex_match_simple(plain_flags, flags, mode, 0) &&
           !g_regex_match_simple(outside_flags, flags, mode, 0);
}

static gboolean append_demangled(const GMatchInfo *match, GString *result,
                                 void *data G_GNUC_UNUSED) {
    // From the C++ runtime that LLVM has loaded.
    char *(*demangle)(const char *, char *, size_t *, int *) =
        dlsym(RTLD_DEFAULT, "__cxa_demangle");
    g_autofree char *symbol = g_match_info_fetch(match, 0);
    char *name = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
    g_string_append(result, name ? name : symbol);
    free(name);
    return FALSE;
}

char *toolchain_demangle(const char *message) {
    g_autoptr(GRegex) symbols = g_regex_new("(?<=\\()_Z\\w+(?=\\+0x)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(symbols, message, -1, 0, 0, append_demangled, NULL, NULL);
}
