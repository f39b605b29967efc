// The documents of a report. The caller frees each.
#pragma once

#include "fuzz/finding/finding.h"

// `summary` is the content of report.json, and `row` one of its "findings".
char *index_page(const json_t *summary);
// The page of a finding is its head, which changes from night to night, and then its body, which
// ends the page.
char *finding_page_head(const json_t *row);
char *finding_page_body(const Finding *finding, const json_t *row);
char *junit_document(const json_t *summary);

// A regression that still fails.
bool row_is_open_regression(const json_t *row);
// Appends a row's status, and what else is to be said of it in a word, as HTML.
void append_status_tags(GString *page, const json_t *row);
