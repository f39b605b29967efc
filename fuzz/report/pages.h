// The documents of a report. The caller frees each.
#pragma once

#include "fuzz/finding.h"

// `summary` is the content of report.json, and `row` one of its "findings".
char *index_page(const json_t *summary);
char *finding_page(const Finding *finding, const json_t *row);
char *junit_document(const json_t *summary);

// Appends a row's status, and whether it is known, as HTML.
void append_status_tags(GString *page, const json_t *row);
