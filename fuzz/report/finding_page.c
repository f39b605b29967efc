// The page of one finding.
#include "core/llvm/toolchain.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/process.h"
#include "fuzz/finding/report.h"
#include "fuzz/report/drawing.h"
#include "fuzz/report/page.h"
#include "fuzz/report/pages.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/witness.h"

enum { MOST_LANES = 64 };

static void append_commands(GString *page, const Finding *finding, const json_t *row) {
    g_autofree char *command = finding_command(finding, "before.ll");
    g_autofree char *folder = g_strconcat("findings/", text_or_empty(row, "id"), NULL);
    g_autofree char *quoted = g_shell_quote(folder);
    markup(page, "<h2>To reproduce</h2>\n<pre id=\"commands\">cd %s\n%s\nwavecheck repro .</pre>\n",
           quoted, command);
    g_autofree char *id = g_uri_escape_string(text_or_empty(row, "id"), NULL, FALSE);
    markup(page,
           "<p><a href=\"../../findings/%s/README.md\">Bug report</a> · "
           "<a href=\"../../findings/%s/test.ll\">lit test</a> · "
           "<a href=\"../../findings/%s/finding.json\">finding.json</a></p>\n",
           id, id, id);
}

// Without what LLVM's printer adds, which would show as a change.
static GString *essentials(const char *ir) {
    g_autoptr(GRegex) noise =
        g_regex_new(" +; preds = .*|^(; |source_filename|target datalayout).*\\n",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(noise, ir, -1, 0, "", 0, NULL);
    return g_string_new(g_strchug(text));
}

static void append_diff(GString *page, const Finding *finding) {
    g_autoptr(GString) before = essentials(finding->before);
    g_autoptr(GString) after = essentials(finding->after);
    g_autofree char *scratch = g_dir_make_tmp(NULL, NULL);
    if (!scratch || !file_write_in(scratch, "before.ll", before->str, NULL))
        return;
    g_autofree char *path = g_build_filename(scratch, "before.ll", NULL);
    const char *argv[] = {"diff", "-a", "-U100000", path, "-", NULL};
    g_auto(ProcessResult) result = {0};
    markup(page, "<h2>Before and after</h2>\n<pre id=\"diff\">");
    const char *hunk =
        process_run(argv, after, NULL, &result, NULL) ? strstr(result.output->str, "\n@@") : NULL;
    folder_remove(scratch);
    g_auto(GStrv) lines = g_strsplit(hunk ? hunk + 1 : "", "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && strchr("+- ", **line))
            markup(page, "<span class=\"%s\">%s</span>",
                   **line == '+'   ? "added"
                   : **line == '-' ? "removed"
                                   : "",
                   *line);
    markup(page, "</pre>\n");
}

// The lines of the assembly that the explanation names, such as an overwrite's three.
static GHashTable *named_lines(const Finding *finding) {
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    const char *text =
        finding->reason && strstr(finding->reason, "line ") ? finding->reason : finding->details;
    for (const char *at = text; at && (at = strstr(at, "line ")); at++)
        g_hash_table_add(lines, GUINT_TO_POINTER(g_ascii_strtoull(at + strlen("line "), NULL, 10)));
    return lines;
}

static void append_assembly(GString *page, const Finding *finding) {
    g_autoptr(GHashTable) marked = named_lines(finding);
    g_auto(GStrv) lines = g_strsplit(finding->after, "\n", -1);
    markup(page, "<h2>Assembly</h2>\n<pre id=\"assembly\">");
    const json_t *hazard = json_array_get(finding->hazards, 0);
    bool in_descriptor = false;
    for (unsigned i = 0; lines[i] && !strstr(lines[i], ".amdgpu_"); i++) {
        in_descriptor |= strstr(lines[i], ".amdhsa_kernel") != NULL;
        bool is_marked = g_hash_table_contains(marked, GUINT_TO_POINTER(i + 1));
        if (hazard_rule(finding->hazards) &&
            number_at(json_object_get(hazard, "second"), "line") == i + 1)
            markup(page, "<span class=\"added\" id=\"cure\">   +\t%s ; missing</span>",
                   text_or_empty(hazard, "cure"));
        if (is_marked || (!in_descriptor && lines[i][0] != ';' && !strstr(lines[i], ".set ")))
            markup(page, "<span class=\"%s\">%4u %s</span>", is_marked ? "marked" : "", i + 1,
                   lines[i]);
        in_descriptor &= !strstr(lines[i], ".end_amdhsa_kernel");
    }
    markup(page, "</pre>\n");
}

static const json_t *told_lane(const json_t *difference, json_int_t lane) {
    size_t i;
    json_t *told;
    json_array_foreach (json_object_get(difference, "lanes"), i, told)
        if (json_integer_value(json_object_get(told, "lane")) == lane)
            return told;
    return NULL;
}

static void append_value_cell(GString *page, const json_t *value) {
    char *dumped = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
    markup(page, "<td><code>%s</code></td>",
           dumped                  ? dumped
           : json_is_string(value) ? json_string_value(value)
                                   : "");
    free(dumped);
}

static void append_lanes(GString *page, const json_t *witness) {
    const json_t *difference = json_object_get(witness, "difference");
    g_autoptr(json_t) inputs = json_object();
    json_object_update(inputs, json_object_get(witness, "args"));
    json_object_update(inputs, json_object_get(witness, "ids"));
    uint64_t exec = g_ascii_strtoull(text_or_empty(witness, "exec"), NULL, 16);
    const char *name;
    json_t *values;
    markup(page, "<h2>Lanes</h2>\n<table id=\"lanes\"><tr><th>lane</th>");
    json_object_foreach (inputs, name, values)
        markup(page, "<th>%s</th>", name);
    markup(page, "<th>before</th><th>after</th></tr>\n");
    for (int lane = 0; lane < MOST_LANES; lane++) {
        if (!(exec >> lane & 1))
            continue;
        const json_t *told = told_lane(difference, lane);
        bool differs =
            difference && json_integer_value(json_object_get(difference, "lane")) == lane;
        markup(page, "<tr class=\"%s\"><td>%d</td>", differs ? "marked" : "", lane);
        json_object_foreach (inputs, name, values)
            append_value_cell(page, json_is_array(values) ? json_array_get(values, (size_t)lane)
                                                          : values);
        markup(page, "<td>%s</td><td>%s</td></tr>\n",
               text_or_empty(json_object_get(told, "source"), "end"),
               text_or_empty(json_object_get(told, "target"), "end"));
    }
    markup(page, "</table>\n");
}

static void append_accesses(GString *page, const json_t *witness) {
    const json_t *accesses = json_object_get(json_object_get(witness, "difference"), "accesses");
    if (!json_array_size(accesses))
        return;
    markup(page, "<h2>The workgroup's accesses</h2>\n<p class=\"quiet\">The last store of each "
                 "side to the element that differs. "
                 "Yellow: two accesses of the target that nothing orders.</p>\n<table "
                 "id=\"accesses\"><tr><th>side</th><th>group</th><th>wave</th>"
                 "<th>work-item</th><th>access</th><th>instruction</th></tr>\n");
    size_t i;
    json_t *access;
    json_array_foreach (accesses, i, access) {
        bool races = g_str_equal(text_or_empty(access, "side"), "race");
        markup(page,
               "<tr class=\"%s\"><td>%s</td><td>%.0f</td><td>%.0f</td><td>%.0f</td><td>%s "
               "%s</td><td class=\"why\"><code>%s</code></td></tr>\n",
               races ? "marked" : "", races ? "target" : text_or_empty(access, "side"),
               number_at(access, "group"), number_at(access, "wave"),
               number_at(access, "work_item"),
               json_is_true(json_object_get(access, "writes")) ? "writes" : "reads",
               text_or_empty(access, "element"), text_or_empty(access, "instruction"));
    }
    markup(page, "</table>\n");
}

static void append_graphs(GString *page, const Finding *finding) {
    const json_t *difference = json_object_get(finding->witness, "difference");
    const json_t *told =
        told_lane(difference, json_integer_value(json_object_get(difference, "lane")));
    markup(page,
           "<h2>Control flow</h2>\n<p class=\"quiet\">Blue: the path of the lane that shows it. "
           "Double orange border and dashed edges: a divergent branch.</p>\n"
           "<div class=\"pair\"><div id=\"before\"><h3>Before</h3>\n");
    draw_ir(page, finding->before, finding->function,
            json_object_get(json_object_get(told, "source"), "path"));
    markup(page, "</div>");
    if (finding->after) {
        markup(page, "<div id=\"after\"><h3>After</h3>\n");
        (finding->llc_args ? draw_assembly
                           : draw_ir)(page, finding->after, finding->function,
                                      json_object_get(json_object_get(told, "target"), "path"));
        markup(page, "</div>");
    }
    markup(page, "</div>\n");
}

static void append_hazard_graph(GString *page, const Finding *finding) {
    const json_t *hazard = json_array_get(finding->hazards, 0);
    g_autoptr(json_t) blocks = assembly_blocks_on(finding->after, json_object_get(hazard, "path"));
    markup(page,
           "<h2>Control flow</h2>\n<p class=\"quiet\">Blue: the path from the first instruction to "
           "the second, which needs <code>%s</code>.</p>\n<div id=\"after\">\n",
           text_or_empty(hazard, "cure"));
    draw_assembly(page, finding->after, finding->function, blocks);
    markup(page, "</div>\n");
}

static void append_identity(GString *page, const json_t *row) {
    char *evidence = json_dumps(json_object_get(row, "evidence"), 0);
    if (evidence)
        markup(page, "<p class=\"why\">Evidence: <code>%s</code></p>\n", evidence);
    free(evidence);
    g_autofree char *id = g_uri_escape_string(text_or_empty(row, "id"), NULL, FALSE);
    size_t i;
    json_t *example;
    json_array_foreach (json_object_get(row, "examples"), i, example) {
        g_autofree char *name = g_uri_escape_string(json_string_value(example), NULL, FALSE);
        markup(page, i ? " · " : "<p id=\"examples\">Further examples: ");
        markup(page, "<a href=\"../../findings/%s/" EXAMPLES_FOLDER "/%s/README.md\">%s</a>", id,
               name, json_string_value(example));
    }
    if (i)
        markup(page, "</p>\n");
}

char *finding_page_head(const json_t *row) {
    GString *page = page_begin(text_or_empty(row, "title"));
    markup(page, "<a href=\"../index.html\">All findings</a>\n<h1>%s</h1>\n<p>",
           text_or_empty(row, "title"));
    append_status_tags(page, row);
    markup(page,
           " <span class=\"quiet\">%s · LLVM %s · job %s</span></p>\n<p class=\"why\">%s</p>\n",
           text_or_empty(row, "id"), text_or_empty(row, "compiler"), text_or_empty(row, "job"),
           text_or_empty(row, "reason"));
    if (json_text_at(row, "known"))
        markup(page, "<p>Known as: %s</p>\n", text_or_empty(row, "known"));
    if (json_is_true(json_object_get(row, "regression")))
        markup(page,
               "<p>A regression: the LLVM that wavecheck links gets this program right.</p>\n");
    append_identity(page, row);
    return g_string_free(page, FALSE);
}

char *finding_page_body(const Finding *finding, const json_t *row) {
    GString *page = g_string_new(NULL);
    g_autofree char *details = finding->details ? toolchain_demangle(finding->details) : NULL;
    if (details)
        markup(page, "<pre id=\"details\">%s</pre>\n", details);
    append_commands(page, finding, row);
    if (finding->after && !finding->llc_args)
        append_diff(page, finding);
    else
        markup(page, "<h2>Input</h2>\n<pre id=\"input\">%s</pre>\n", finding->before);
    if (finding->after && finding->llc_args)
        append_assembly(page, finding);
    if (finding->witness && !witness_is_launch(finding->witness))
        append_lanes(page, finding->witness);
    append_accesses(page, finding->witness);
    if (finding->after && hazard_rule(finding->hazards))
        append_hazard_graph(page, finding);
    else
        append_graphs(page, finding);
    return page_end(page);
}
