// The first page: what is new, how each job did, and how the night went.
#include "core/support/json.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/report/page.h"
#include "fuzz/report/pages.h"
#include "validator/verdict.h"

#include <math.h>

enum { REASONS_SHOWN = 3, NIGHTS_SHOWN = 14, GRID_LINES = 4 };
static const double plot_left = 56, plot_right = 500, plot_top = 12, plot_bottom = 150;

bool row_is_open_regression(const json_t *row) {
    return json_is_true(json_object_get(row, "regression")) &&
           !g_str_equal(text_or_empty(row, "status"), status_name(STATUS_FIXED));
}

void append_status_tags(GString *page, const json_t *row) {
    if (row_is_open_regression(row))
        markup(page, "<span class=\"tag new\">regression</span> ");
    markup(page, "<span class=\"tag %s\">%s</span>",
           json_text_at(row, "known") ? "" : text_or_empty(row, "status"),
           text_or_empty(row, "status"));
    if (json_text_at(row, "known"))
        markup(page, " <span class=\"tag\" title=\"%s\">known</span>", json_text_at(row, "known"));
    if (json_is_false(json_object_get(row, "reduced")))
        markup(page, " <span class=\"tag\">unreduced</span>");
}

static void append_regressions(GString *page, const json_t *rows) {
    size_t count = 0;
    while (row_is_open_regression(json_array_get(rows, count)))
        count++;
    if (count)
        markup(page,
               "<p id=\"regressions\" class=\"failed\"><b>%zu regression%s</b>: the compiler being "
               "tested fails on programs that the LLVM which wavecheck links gets right.</p>\n",
               count, count == 1 ? "" : "s");
}

static void append_folder_links(GString *page, const json_t *summary, const char *folder,
                                const char *heading) {
    const json_t *names = json_object_get(summary, folder);
    if (!json_array_size(names))
        return;
    markup(page, "<h2>%s</h2>\n<ul id=\"%s\">", heading, folder);
    size_t i;
    json_t *name;
    json_array_foreach (names, i, name) {
        g_autofree char *escaped = g_uri_escape_string(json_string_value(name), NULL, FALSE);
        markup(page, "<li><a href=\"../%s/%s\">%s</a></li>", folder, escaped,
               json_string_value(name));
    }
    markup(page, "</ul>\n");
}

static void append_loose_ends(GString *page, const json_t *summary) {
    size_t i;
    json_t *warning;
    if (number_at(summary, "waiting") > 0)
        markup(page, "<p>Failures that wait in queue/ to be reduced: %.0f.</p>\n",
               number_at(summary, "waiting"));
    json_array_foreach (json_object_get(summary, "warnings"), i, warning)
        if (json_is_string(warning))
            markup(page, "<p class=\"failed why\">%s</p>\n", json_string_value(warning));
    append_folder_links(page, summary, "unreproduced", "Failures that did not come back");
    append_folder_links(page, summary, "damaged", "Set aside as damaged");
}

static char *date_text(double seconds) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)CLAMP(seconds, 0, 1e11));
    return g_date_time_format(time, "%Y-%m-%d %H:%M UTC");
}

static void append_tiles(GString *page, const json_t *summary) {
    const json_t *totals = json_object_get(summary, "totals");
    markup(page, "<div class=\"tiles\">");
    for (FindingStatus status = 0; status < STATUS_COUNT; status++)
        markup(page, "<div><b>%.0f</b>%s</div>",
               number_at(json_object_get(summary, "counts"), status_name(status)),
               status_name(status));
    markup(page, "<div><b>%.0f</b>programs</div><div><b>%.0f</b>features</div></div>\n",
           number_at(totals, "programs"), number_at(totals, "features"));
}

static void append_finding(GString *page, const json_t *row) {
    g_autofree char *id = g_uri_escape_string(text_or_empty(row, "id"), NULL, FALSE);
    markup(page, "<tr><td>");
    append_status_tags(page, row);
    if (json_text_at(row, "kind"))
        markup(page, "</td><td class=\"why\"><a href=\"findings/%s.html\">%s</a>", id,
               text_or_empty(row, "title"));
    else
        markup(page, "</td><td>%s", text_or_empty(row, "title"));
    if (json_text_at(row, "harm"))
        markup(page, "<br><span class=\"quiet small\">%s</span>", json_text_at(row, "harm"));
    if (number_at(row, "lookalikes") > 0)
        markup(page, "<br><span class=\"quiet small\" title=\"%s\">resembles %.0f more</span>",
               text_or_empty(row, "signature"), number_at(row, "lookalikes"));
    markup(page,
           "</td><td>%s</td><td class=\"why\">%.200s <span class=\"failed\">%s</span></td></tr>\n",
           text_or_empty(row, "job"), text_or_empty(row, "reason"), text_or_empty(row, "note"));
}

// A group stands where its most urgent finding would.
static json_t *group_by_pass(const json_t *rows) {
    json_t *groups = json_object(), *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        const char *pass = json_text_at(row, "pass_at_fault");
        g_autofree char *name =
            g_strconcat(pass ? pass : "no pass named",
                        row_is_open_regression(row) ? ": regressions" : "", NULL);
        if (!json_object_get(groups, name))
            json_object_set_new(groups, name, json_array());
        json_array_append(json_object_get(groups, name), row);
    }
    return groups;
}

static void append_findings(GString *page, const json_t *rows) {
    markup(page, "<h2>Findings</h2>\n");
    if (!json_array_size(rows)) {
        markup(page, "<p>None.</p>\n");
        return;
    }
    markup(page, "<table id=\"findings\"><tr><th>status</th><th>finding</th><th>job</th><th>what "
                 "happens</th></tr>\n");
    g_autoptr(json_t) groups = group_by_pass(rows);
    const char *pass;
    json_t *group;
    json_object_foreach (groups, pass, group) {
        markup(page, "<tr><th class=\"pass\" colspan=\"4\">%s (%zu)</th></tr>\n", pass,
               json_array_size(group));
        for (size_t i = 0; i < json_array_size(group); i++)
            append_finding(page, json_array_get(group, i));
    }
    markup(page, "</table>\n");
}

static void append_top_reasons(GString *page, const json_t *reasons) {
    g_autoptr(json_t) left = json_deep_copy(reasons);
    for (int shown = 0; shown < REASONS_SHOWN && json_object_size(left); shown++) {
        const char *reason, *top = NULL;
        json_t *count;
        json_object_foreach (left, reason, count)
            if (!top || json_number_value(count) > number_at(left, top))
                top = reason;
        markup(page, "%s%.0f × %s", shown ? " · " : "Undecided: ", number_at(left, top), top);
        json_object_del(left, top);
    }
}

static void append_job(GString *page, const char *name, const json_t *job) {
    markup(page,
           "<tr class=\"open\"><td title=\"%s %s (LLVM %s)\">%s</td>"
           "<td class=\"n\">%.0f&nbsp;s</td><td class=\"n\">%.0f</td><td class=\"n\">%.0f%%</td>",
           text_or_empty(job, "passes"), text_or_empty(job, "llc_args"),
           text_or_empty(job, "compiler"), name, number_at(job, "seconds"),
           number_at(job, "programs"),
           100 * number_at(job, "changed") / fmax(1, number_at(job, "programs")));
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        markup(page, "<td class=\"n\">%.0f</td>",
               number_at(json_object_get(job, "verdicts"), verdict_name(verdict)));
    markup(page, "</tr>\n<tr><td class=\"quiet small why\" colspan=\"%d\">", VERDICT_COUNT + 4);
    if (json_text_at(job, "error") && number_at(job, "failed_slices") == 0)
        markup(page, "<span class=\"failed\">%s</span><br>", json_text_at(job, "error"));
    else if (json_text_at(job, "error"))
        markup(page, "<span class=\"failed\">%.0f of %.0f slices failed: %s</span><br>",
               number_at(job, "failed_slices"), number_at(job, "slices"),
               json_text_at(job, "error"));
    if (number_at(job, "internal_errors") > 0)
        markup(page,
               "<span class=\"failed\">The checker itself failed %.0f times; see "
               "internal-errors/.</span><br>",
               number_at(job, "internal_errors"));
    append_top_reasons(page, json_object_get(job, "unknown_reasons"));
    markup(page, "</td></tr>\n");
}

static void append_jobs(GString *page, json_t *jobs) {
    markup(page, "<h2>Jobs</h2>\n<table id=\"jobs\"><tr><th>job</th><th class=\"n\">time</th>"
                 "<th class=\"n\">programs</th><th class=\"n\">changed</th>");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        markup(page, "<th class=\"n\">%s</th>", verdict_name(verdict));
    markup(page, "</tr>\n");
    const char *name;
    json_t *job;
    json_object_foreach (jobs, name, job)
        append_job(page, name, job);
    markup(page, "</table>\n");
}

static int by_name(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static void append_passes(GString *page, json_t *passes) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *name;
    json_t *blocks;
    json_object_foreach (passes, name, blocks)
        g_ptr_array_add(names, (char *)name);
    if (!names->len)
        return;
    g_ptr_array_sort(names, by_name);
    markup(
        page,
        "<h2>Passes reached</h2>\n<p class=\"quiet\">Those that LLVM's library exports, with the "
        "blocks reached in their own methods. It hides most passes of the back end.</p>\n<p "
        "id=\"passes\">");
    for (unsigned i = 0; i < names->len; i++)
        markup(page, "<span class=\"tag\">%s %.0f</span> ", (char *)names->pdata[i],
               number_at(passes, names->pdata[i]));
    markup(page, "</p>\n");
}

// 1, 2 or 5 times a power of ten, just enough for the grid to reach `most`.
static double grid_step(double most) {
    double step = 1;
    for (int i = 0; step * GRID_LINES < most; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static void append_plot(GString *page, const json_t *timeline, const char *key, const char *title) {
    double most = 0, latest = 0;
    size_t i;
    json_t *point;
    json_array_foreach (timeline, i, point) {
        most = fmax(most, number_at(point, key));
        latest = fmax(latest, number_at(point, "seconds"));
    }
    bool in_minutes = latest > 300;
    double step = grid_step(most), time_step = grid_step(in_minutes ? latest / 60 : latest);
    double time_scale = (plot_right - plot_left) / fmax(latest, 1) * (in_minutes ? 60 : 1);
    markup(
        page,
        "<div><h3>%s</h3><svg class=\"plot\" id=\"plot-%s\" viewBox=\"0 0 530 175\" role=\"img\" "
        "aria-label=\"%s\">",
        title, key, title);
    for (int line = 0; line <= GRID_LINES; line++) {
        double y = plot_bottom - (plot_bottom - plot_top) * line / GRID_LINES;
        double x = plot_left + time_scale * time_step * line;
        markup(page,
               "<path d=\"M%.0f %.1fH%.0f\" stroke=\"#dde2e8\"/>"
               "<text x=\"%.0f\" y=\"%.1f\" text-anchor=\"end\">%.0f</text>",
               plot_left, y, plot_right, plot_left - 6, y + 4, step * line);
        if (x <= plot_right + 1)
            markup(page, "<text x=\"%.1f\" y=\"%.0f\" text-anchor=\"middle\">%.0f %s</text>", x,
                   plot_bottom + 16, time_step * line, in_minutes ? "min" : "s");
    }
    markup(page, "<path fill=\"none\" stroke=\"#0b5cad\" stroke-width=\"2\" d=\"M%.0f %.0f",
           plot_left, plot_bottom);
    json_array_foreach (timeline, i, point)
        markup(page, "H%.1fV%.1f",
               plot_left + (plot_right - plot_left) * number_at(point, "seconds") / fmax(latest, 1),
               plot_bottom -
                   (plot_bottom - plot_top) * number_at(point, key) / (step * GRID_LINES));
    markup(page, "\"/></svg></div>\n");
}

static void append_nights(GString *page, const json_t *nights) {
    size_t count = json_array_size(nights);
    if (count < 2)
        return;
    markup(
        page,
        "<h2>Nights</h2>\n<table id=\"nights\" class=\"narrow\"><tr><th>night</th><th>started</th>"
        "<th class=\"n\">programs</th><th class=\"n\">features</th></tr>\n");
    for (size_t i = count; i-- > 0 && count - i <= NIGHTS_SHOWN;) {
        const json_t *night = json_array_get(nights, i);
        g_autofree char *date = date_text(number_at(night, "started"));
        markup(
            page,
            "<tr><td>%.0f</td><td>%s</td><td class=\"n\">%.0f</td><td class=\"n\">%.0f</td></tr>\n",
            number_at(night, "number"), date, number_at(night, "programs"),
            number_at(night, "features"));
    }
    markup(page, "</table>\n");
}

char *index_page(const json_t *summary) {
    GString *page = page_begin("wavecheck report");
    g_autofree char *date = date_text(number_at(summary, "started"));
    markup(page,
           "<h1>wavecheck report</h1>\n<p class=\"quiet\">Night %.0f · started %s · ran %.1f "
           "minutes%s</p>\n",
           number_at(summary, "night"), date, number_at(summary, "elapsed") / 60,
           json_is_true(json_object_get(summary, "finished")) ? "" : " · not finished");
    append_regressions(page, json_object_get(summary, "findings"));
    append_tiles(page, summary);
    append_findings(page, json_object_get(summary, "findings"));
    append_loose_ends(page, summary);
    markup(page, "<h2>Over time</h2>\n<div class=\"pair\">");
    const json_t *totals = json_object_get(summary, "totals");
    if (number_at(totals, "llvm_blocks") > 0)
        append_plot(page, json_object_get(summary, "timeline"), "llvm_blocks",
                    "Blocks of LLVM reached");
    append_plot(page, json_object_get(summary, "timeline"), "features", "Features");
    append_plot(page, json_object_get(summary, "timeline"), "findings", "New findings");
    markup(page, "</div>\n");
    append_jobs(page, json_object_get(summary, "jobs"));
    append_passes(page, json_object_get(totals, "llvm_passes"));
    append_nights(page, json_object_get(summary, "nights"));
    return page_end(page);
}
