#include "core/llvm/layout.h"

#include "core/llvm/module.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

// The parts of the layout as today's LLVM has it. Only the bitcode reader upgrades one.
static GStrv upgraded_parts(LLVMModuleRef module) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) empty = LLVMModuleCreateWithNameInContext("", context);
    LLVMSetTarget(empty, LLVMGetTarget(module));
    LLVMSetDataLayout(empty, LLVMGetDataLayoutStr(module));
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(empty);
    g_autoptr(LLVMModule) upgraded = NULL;
    Diagnostics diagnostics;
    diagnostics_begin(&diagnostics, context);
    LLVMParseBitcodeInContext2(context, bitcode, &upgraded);
    diagnostics_end(&diagnostics, "", NULL);
    LLVMDisposeMemoryBuffer(bitcode);
    return g_strsplit(LLVMGetDataLayoutStr(upgraded ? upgraded : module), "-", -1);
}

static bool has_all(GStrv parts, GStrv wanted) {
    for (char **part = wanted; *part; part++)
        if (!g_strv_contains((const char *const *)parts, *part))
            return false;
    return true;
}

static bool aligns_i128(LLVMModuleRef module) {
    return strstr(LLVMGetDataLayoutStr(module), "i128:");
}

bool layouts_mean_the_same(LLVMModuleRef one, LLVMModuleRef other, const char *text) {
    if (g_str_equal(LLVMGetDataLayoutStr(one), LLVMGetDataLayoutStr(other)))
        return true;
    // LLVM 18 raised the alignment of i128 on x86.
    if (aligns_i128(one) != aligns_i128(other) &&
        g_regex_match_simple("\\{.*\\bi128\\b", text, G_REGEX_RAW, 0))
        return false;
    g_auto(GStrv) ours = upgraded_parts(one);
    g_auto(GStrv) theirs = upgraded_parts(other);
    return has_all(ours, theirs) && has_all(theirs, ours);
}
