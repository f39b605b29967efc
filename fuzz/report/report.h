// Writes DIR/report: index.html, a page for each finding, junit.xml and report.json.
#pragma once

#include "fuzz/campaign/ledger.h"

// Prints where it is.
bool report_write(const Ledger *ledger, GError **error);
