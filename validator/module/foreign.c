#include "validator/module/foreign.h"

#include "core/support/error.h"

#include <string.h>

static bool has_line(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool foreign_refuse(const char *name, const char *text, GError **error) {
    if (strstr(text, "file format elf64-amdgpu") && has_line(text, "^Disassembly of section"))
        return fail_with(
            error, ERROR_BAD_INPUT,
            "%s: error: a disassembly lacks the descriptors, the metadata and the data; "
            "give the code object itself",
            name);
    // IR and MIR may quote the source in a comment or a string.
    if (!strstr(text, "kernel") && !strstr(text, "__global__") && !strstr(text, "__device__"))
        return true;
    if (has_line(text, "^[ \\t]*(define |declare |---|\\.(text|section|amdgcn_target)\\b)"))
        return true;
    g_autofree char *quoted = g_shell_quote(name);
    if (has_line(text, "^[^;\"\\n]*\\b__(global|device)__\\b"))
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: this is HIP source; make its IR with: clang -x hip "
                         "--offload-arch=gfx942 --cuda-device-only -O3 -S -emit-llvm %s",
                         name, quoted);
    return !has_line(text, "^[^;\"\\n]*\\b(__)?kernel\\s+(__attribute__|void\\b)") ||
           fail_with(error, ERROR_BAD_INPUT,
                     "%s: error: this is OpenCL source; make its IR with: clang -x cl -target "
                     "amdgcn-amd-amdhsa -mcpu=gfx942 -O3 -S -emit-llvm %s",
                     name, quoted);
}
