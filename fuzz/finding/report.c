#include "fuzz/finding/report.h"

#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "fuzz/finding/driver.h"
#include "fuzz/finding/title.h"

static void append_word(GString *command, const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=+,./";
    g_autofree char *quoted = word[strspn(word, plain)] ? g_shell_quote(word) : g_strdup(word);
    g_string_append_printf(command, " %s", quoted);
}

static void append_opt(GString *command, const Finding *finding, const Toolchain *toolchain) {
    if (pipeline_has_builtin(finding->passes)) {
        g_string_append(command, "wavecheck opt --passes");
        append_word(command, finding->passes);
        if (toolchain->cpu) {
            append_word(command, "--mcpu");
            append_word(command, toolchain->cpu);
        }
        if (toolchain->opt_args) {
            append_word(command, "--opt-args");
            append_word(command, toolchain->opt_args);
        }
        return;
    }
    g_autoptr(GPtrArray) argv = pipeline_command("opt", finding->passes, toolchain);
    g_string_append(command, "opt");
    for (unsigned i = 1; argv->pdata[i]; i++)
        append_word(command, argv->pdata[i]);
}

// Nothing says what made its output.
static bool is_bare_pair(const Finding *finding) {
    return !finding->passes && !finding->llc_args && finding->after;
}

char *finding_command(const Finding *finding, const char *input) {
    Toolchain toolchain = {
        .cpu = finding->cpu, .features = finding->features, .opt_args = finding->opt_args};
    g_auto(LlcArgs) args = {0};
    bool compiles = finding->llc_args && llc_args_parse(finding->llc_args, &toolchain, &args, NULL);
    if (compiles)
        toolchain =
            (Toolchain){.cpu = args.cpu, .features = args.features, .opt_args = finding->opt_args};
    GString *command = g_string_new(NULL);
    if (finding->passes) {
        append_opt(command, finding, &toolchain);
        g_string_append_printf(command, " %s%s", input, compiles ? " | " : "");
    }
    if (compiles) {
        g_string_append(command, "llc");
        for (char **argument = args.all; *argument; argument++)
            append_word(command, *argument);
        g_autofree char *cpu = *finding->llc_args || args.cpu ? NULL : finding_processor(finding);
        if (cpu)
            g_string_append_printf(command, " -mcpu=%s", cpu);
        if (!finding->passes)
            g_string_append_printf(command, " < %s", input);
    }
    if (is_bare_pair(finding))
        g_string_printf(command, "validate %s after.ll", input);
    if (!command->len)
        g_string_printf(command, "opt '-passes=print<uniformity>' -disable-output %s", input);
    return g_string_free(command, FALSE);
}

// The fence is longer than any run of backticks inside, so the text cannot end it.
static void append_block(GString *page, const char *language, const char *text) {
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '`');
    g_string_append_printf(page, "%s%s\n%s%s%s\n\n", fence->str, language, text,
                           g_str_has_suffix(text, "\n") ? "" : "\n", fence->str);
}

// A name goes in backticks, or a tracker would take "@f" for a person.
static void append_prose(GString *page, const char *text) {
    for (const char *at = text; *at; at++) {
        int name =
            *at == '@' ? (int)strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.") : 0;
        if (name) {
            g_string_append_printf(page, "`%.*s`", name + 1, at);
            at += name;
            continue;
        }
        if (strchr("\\`*[]<>&!", *at))
            g_string_append_c(page, '\\');
        g_string_append_c(page, *at == '\n' ? ' ' : *at);
    }
}

static void append_runs(GString *page, const char *driver) {
    g_autofree char *commands = g_strdup_printf("for side in before after; do\n  echo $side; cat "
                                                "$side.ll driver.ll |\n    %s | lli -O0\ndone",
                                                finding_driver_filter);
    g_string_append(page, "## To run both sides\n\nWith the output saved as `after.ll`:\n\n");
    append_block(page, "sh", commands);
    g_string_append(page, "<details><summary>driver.ll</summary>\n\n");
    append_block(page, "llvm", driver);
    g_string_append(page, "</details>\n\n");
}

char *finding_bug_report(const Finding *finding, const char *driver) {
    GString *page = g_string_new(finding->llc_args ? "# [AMDGPU] " : "# ");
    g_autofree char *title = finding_title(finding);
    g_autofree char *command = finding_command(finding, "before.ll");
    append_prose(page, title);
    bool was_compiled = finding->compiler && !is_bare_pair(finding);
    g_string_append(page, was_compiled ? "\n\nSeen with LLVM " : "\n\nSeen in the given files");
    append_prose(page, was_compiled ? finding->compiler : "");
    if (finding->reason) {
        g_string_append(page, ": ");
        append_prose(page, finding->reason);
    }
    if (finding->is_regression) {
        g_autofree char *linked = toolchain_version(NULL, NULL);
        g_string_append_printf(page, "\n\nThis is a regression: LLVM %s gets it right.", linked);
    }
    g_string_append(page, "\n\n## To reproduce\n\n");
    append_block(page, "sh", command);
    g_string_append(page, "`before.ll`:\n\n");
    append_block(page, "llvm", finding->before);
    if (finding->after) {
        g_string_append(page, "## Output\n\n");
        const char *trailer = finding->llc_args ? g_strrstr(finding->after, "\n.Lfunc_end") : NULL;
        g_autofree char *code = g_strndup(
            finding->after, trailer ? (size_t)(trailer - finding->after) : strlen(finding->after));
        append_block(page, finding->llc_args ? "asm" : "llvm", code);
    }
    if (finding->details) {
        g_string_append(page, finding->kind <= FINDING_HAZARD ? "## Why it is wrong\n\n"
                                                              : "## What the compiler printed\n\n");
        g_autofree char *details = toolchain_demangle(finding->details);
        append_block(page, "", details);
    }
    if (driver)
        append_runs(page, driver);
    if (finding->mir_before)
        g_string_append(page, "`before.mir` and `after.mir` are the MIR around that pass, and "
                              "`test.mir` runs it alone.\n");
    g_string_append(page, "`test.ll` is the input as a lit test. Found by wavecheck.\n");
    return g_string_free(page, FALSE);
}

// Instructions and labels, without comments, directives, attributes or metadata.
static void append_checks(GString *test, const char *output) {
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line && !strstr(*line, ".amdgpu_"); line++) {
        if (!g_ascii_isspace(**line))
            continue;
        (*line)[strcspn(*line, ";#!")] = '\0';
        const char *instruction = g_strstrip(*line);
        if (*instruction && *instruction != '.')
            g_string_append_printf(test, "; MISCOMPILED{LITERAL}: %s\n", instruction);
    }
}

// FileCheck would obey the input's own checks.
static void append_without_comments(GString *test, const char *input) {
    g_autoptr(GRegex) comments =
        g_regex_new("^\\s*;.*\\n", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comments, input, -1, 0, "", 0, NULL);
    g_string_append(test, code);
}

char *finding_lit_test(const Finding *finding) {
    g_autofree char *command = is_bare_pair(finding)
                                   ? g_strdup("validate %s %S/after.ll")
                                   : g_strdelimit(finding_command(finding, "%s"), "\n", ' ');
    bool has_wrong_code =
        finding->kind <= FINDING_HAZARD && finding->after && !is_bare_pair(finding);
    g_autoptr(GString) body = g_string_new("\n");
    if (has_wrong_code) {
        g_string_append(body, "; Fails for as long as the output holds this wrong code.\n");
        append_checks(body, finding->after);
        g_string_append_c(body, '\n');
    }
    append_without_comments(body, finding->before);
    // lit would run whatever follows this, even in a quoted name.
    g_string_replace(body, "RUN:", "RUN\\3A", 0);
    return g_strdup_printf(
        "; RUN: %s > %%t\n%s%s", command,
        has_wrong_code ? "; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t\n" : "",
        body->str);
}
