// Keeps DIR/report/findings up to date. A page is slow to draw, so its body is kept for as long as
// its finding stays the same.
#pragma once

#include "fuzz/campaign/ledger.h"

// `rows` are the "findings" of report.json. Pages of other findings are deleted.
bool page_cache_update(const Ledger *ledger, const json_t *rows, GError **error);
