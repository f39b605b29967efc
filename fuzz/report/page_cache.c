#include "fuzz/report/page_cache.h"

#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "core/support/vec.h"
#include "fuzz/report/drawing.h"
#include "fuzz/report/page.h"
#include "fuzz/report/pages.h"

#include <glib/gstdio.h>

static const double page_seconds = 60;
// Raise it with any change to what a body shows.
enum { BODY_VERSION = 1 };
static const char MARK_START[] = "<!-- body ";

typedef struct {
    const json_t *row;
    char *mark; // stands between the head and the body, and says what that was made from
} Page;

typedef struct {
    const Ledger *ledger;
    VEC(Page) stale;
    GError *error;
    unsigned done;
} Pages;

static char *page_path(const Ledger *ledger, const json_t *row) {
    return g_strdup_printf("%s/report/findings/%s.html", ledger->folder, json_text_at(row, "id"));
}

static char *body_mark(const Ledger *ledger, const json_t *row, bool can_draw) {
    static const char *const SOURCES[] = {"finding.json", "before.ll", "after.ll", "after.s"};
    g_autofree char *folder = ledger_finding_path(ledger, json_text_at(row, "id"));
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    for (size_t i = 0; i < G_N_ELEMENTS(SOURCES); i++) {
        g_autofree char *path = g_build_filename(folder, SOURCES[i], NULL), *bytes = NULL;
        gsize size;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(path, &bytes, &size, NULL))
            g_checksum_update(sum, (const guchar *)bytes, (gssize)size + 1);
    }
    return g_strdup_printf("%s%d %d %s -->\n", MARK_START, BODY_VERSION, can_draw,
                           g_checksum_get_string(sum));
}

// Tells whether the page has the right body, and then gives it today's head.
static bool reuse(Pages *pages, const Page *page) {
    g_autofree char *path = page_path(pages->ledger, page->row), *old = NULL;
    const char *body = g_file_get_contents(path, &old, NULL, NULL) ? strstr(old, page->mark) : NULL;
    if (!body || !g_str_has_suffix(body, "</html>\n"))
        return false;
    g_autofree char *head = finding_page_head(page->row), *new = g_strconcat(head, body, NULL);
    if (!g_str_equal(old, new)) {
        // Replacing a file waits for the disk, and a page can always be made again.
        g_unlink(path);
        file_write(path, new, -1, &pages->error);
    }
    return true;
}

static double page_timeout(void *context G_GNUC_UNUSED, unsigned task G_GNUC_UNUSED) {
    return page_seconds;
}

// In a child, since LLVM may abort on a finding's IR.
static void make_body(void *context, unsigned task, GString *reply) {
    const Pages *pages = context;
    const json_t *row = pages->stale.at[task].row;
    g_autofree char *folder = ledger_finding_path(pages->ledger, json_text_at(row, "id"));
    g_auto(Finding) finding = {0};
    g_autofree char *body =
        finding_load(folder, &finding, NULL) ? finding_page_body(&finding, row) : NULL;
    g_string_append(reply, body ? body : "");
}

static char *apology(const json_t *row) {
    GString *body = g_string_new(NULL);
    markup(body, "<p>This finding could not be shown. Its files are in findings/%s.</p>\n",
           text_or_empty(row, "id"));
    return page_end(body);
}

static void save_page(void *context, unsigned task, const ProcessResult *result) {
    Pages *pages = context;
    const Page *page = &pages->stale.at[task];
    g_autofree char *path = page_path(pages->ledger, page->row);
    g_autofree char *head = finding_page_head(page->row);
    g_autofree char *excuse = result->output->len ? NULL : apology(page->row);
    g_autofree char *text =
        g_strconcat(head, excuse ? MARK_START : page->mark, excuse ? "-->\n" : "",
                    excuse ? excuse : result->output->str, NULL);
    file_write(path, text, -1, &pages->error);
    terminal_status("drawing findings: %u of %u", ++pages->done, pages->stale.count);
}

static void remove_orphans(const Ledger *ledger) {
    g_autofree char *folder = ledger_path(ledger, "report/findings");
    g_autoptr(GPtrArray) paths = folder_list(folder, ".html");
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *id = g_path_get_basename(paths->pdata[i]), *text = NULL;
        id[strlen(id) - strlen(".html")] = '\0';
        if (!json_object_get(ledger->findings, id) &&
            g_file_get_contents(paths->pdata[i], &text, NULL, NULL) && strstr(text, MARK_START))
            g_unlink(paths->pdata[i]);
    }
}

bool page_cache_update(const Ledger *ledger, const json_t *rows, GError **error) {
    Pages pages = {.ledger = ledger};
    bool can_draw = drawing_is_possible();
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        Page page = {row, body_mark(ledger, row, can_draw)};
        if (reuse(&pages, &page))
            g_free(page.mark);
        else
            VEC_PUSH(pages.stale, page);
    }
    if (json_array_size(rows) && !can_draw)
        fputs("wavecheck: warning: no graphs are drawn without dot; install the package graphviz\n",
              stderr);
    pool_run(&(Pool){.count = pages.stale.count,
                     .context = &pages,
                     .timeout = page_timeout,
                     .work = make_body,
                     .done = save_page},
             &pages.error);
    terminal_clear_status();
    remove_orphans(ledger);
    VEC_EACH (page, pages.stale)
        g_free(page->mark);
    VEC_FREE(pages.stale);
    if (pages.error)
        g_propagate_error(error, pages.error);
    return !pages.error;
}
