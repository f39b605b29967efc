#include "fuzz/finding/mir.h"

#include "core/gcn/isa/opcode.h"
#include "core/gcn/read/mir.h"
#include "core/llvm/compile.h"
#include "core/support/json.h"

#include <string.h>

// A register allocator and its rewriter share state that MIR does not hold, and llc sets each up
// for one class of registers, so these need their place in the pipeline.
static void append_command(GString *test, const Finding *finding) {
    g_auto(LlcArgs) args = {0};
    llc_args_parse(finding->llc_args,
                   &(Toolchain){.cpu = finding->cpu, .features = finding->features}, &args, NULL);
    g_string_append(test, "# RUN: llc");
    for (char **argument = args.all; argument && *argument; argument++)
        if (!strstr(*argument, "-start-") && !strpbrk(*argument, "\n'\" "))
            g_string_append_printf(test, " %s", *argument);
    if (!args.triple && !strstr(finding->mir_before, "target triple"))
        g_string_append(test, " -mtriple=amdgcn");
    const char *pass = finding->pass_at_fault;
    int instance = (int)json_integer_value(json_object_get(finding->extra, "pass_instance"));
    bool rewrites = g_str_equal(pass, "virtregrewriter");
    if (opcode_name_matches("greedy regallocfast virtregrewriter", pass))
        g_string_append_printf(test, " -start-before=%s,%d -stop-after=%s,%d",
                               rewrites ? "greedy" : pass, instance, pass, instance);
    else
        g_string_append_printf(test, " -run-pass=%s", pass);
    g_string_append(test, " %s -o %t\n");
}

// Of every function, since the fault may lie in a callee.
static void append_checks(GString *test, const MirModule *after) {
    VEC_EACH (function, after->functions) {
        unsigned previous = 0;
        VEC_EACH (block, (*function)->blocks)
            VEC_EACH (it, block->instructions) {
                const char *line = *(*it)->source + strspn(*(*it)->source, " ");
                const char *rest = strstr(line, " :: (");
                rest = rest ? rest : line + strcspn(line, "!");
                g_string_append_printf(test, "# MISCOMPILED%s{LITERAL}: %.*s\n",
                                       (*it)->line == previous + 1 ? "-NEXT" : "",
                                       (int)(rest - line), line);
                previous = (*it)->line;
            }
    }
}

char *finding_mir_test(const Finding *finding) {
    if (!finding->mir_before || !finding->mir_after || !finding->pass_at_fault ||
        !finding->llc_args)
        return NULL;
    g_autoptr(MirModule) before =
        mir_parse(finding->mir_before, strlen(finding->mir_before), "", NULL);
    g_autoptr(MirModule) after =
        mir_parse(finding->mir_after, strlen(finding->mir_after), "", NULL);
    if (!before || !after)
        return NULL;
    g_autoptr(GString) body =
        g_string_new("\n# Fails for as long as the output holds this wrong code.\n");
    append_checks(body, after);
    g_autofree char *readable = mir_text_for_llc(before);
    g_string_append_printf(body, "\n%s", readable);
    // lit would run whatever follows this, even in a quoted name.
    g_string_replace(body, "RUN:", "RUN\\3A", 0);
    GString *test = g_string_new(NULL);
    append_command(test, finding);
    g_string_append(test, "# RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t\n");
    return g_string_free(g_string_append(test, body->str), false);
}
