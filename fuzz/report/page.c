#include "fuzz/report/page.h"

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:76rem;"
    "margin:1.5rem auto;padding:0 1rem}"
    "h1{font-size:1.5rem;margin-bottom:.2rem;overflow-wrap:anywhere}"
    "h2{font-size:1.1rem;margin:1.6rem 0 .5rem}h3{font-size:1rem;margin:.4rem 0}"
    "a{color:#0b5cad}.quiet{color:#5a6575}"
    "table{border-collapse:collapse;width:100%}.narrow{width:auto}"
    "th,td{text-align:left;vertical-align:top;padding:.3rem .6rem;border-bottom:1px solid #dde2e8}"
    "th{color:#5a6575;font-weight:600}.n{text-align:right;font-variant-numeric:tabular-nums}"
    "code,pre{font:13px/1.4 ui-monospace,monospace}td code,.why{overflow-wrap:anywhere}"
    "pre{background:#f5f7f9;padding:.7rem;overflow:auto}pre span{display:block;min-height:1.4em}"
    ".pass{color:#1c2430;background:#f3f5f8}"
    ".added{background:#d9f3df}.removed{background:#fbe0e0}.marked{background:#ffe9a8}"
    ".tag{border-radius:.25rem;padding:.1rem .45rem;white-space:nowrap;background:#e8ebef}"
    ".new,.back{background:#b3261e;color:#fff}.still{background:#ffe9a8}.fixed{background:#d9f3df}"
    ".tiles,.pair{display:flex;flex-wrap:wrap;gap:1rem}.pair>*{flex:1 1 24rem;min-width:0}"
    ".tiles div{background:#f5f7f9;padding:.6rem 1.1rem;border-radius:.4rem}"
    ".tiles b{display:block;font-size:1.5rem}.failed{color:#b3261e}"
    ".open td{border:0;padding-bottom:0}.small{font-size:12px;padding-top:0}"
    "#findings "
    "td:not(.why){white-space:nowrap;max-width:26rem;overflow:hidden;text-overflow:ellipsis}"
    "svg{max-width:100%;height:auto}.plot text{font-size:11px;fill:#5a6575}";

GString *page_begin(const char *title) {
    GString *page = g_string_new(NULL);
    markup(page,
           "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
           "<title>%s</title>\n",
           title);
    g_string_append_printf(page, "<style>%s</style></head><body>\n", style);
    return page;
}

char *page_end(GString *page) {
    return g_string_free(g_string_append(page, "</body></html>\n"), FALSE);
}
