// Text is assembled with its data first and each function aligned. This follows the lines in their
// own order, and notes where that order would give something else.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *section, *code_section; // now, and where the last function began
    bool is_executable;
    int64_t alignment;    // in bytes, of the next instruction
    GHashTable *assigned; // symbols
    const char *doubt;
} Layout;

Layout layout_begin(void);
// Frees it. Returns why the text may mean something else, or NULL.
const char *layout_end(Layout *layout);

// Returns whether a kernel may start there.
bool layout_begin_function(Layout *layout);
void layout_add_code(Layout *layout);
void layout_read_directive(Layout *layout, const char *name, const char *rest, bool is_in_code);
// A line that is neither a label nor a directive. It may be `symbol = value`.
void layout_read_instruction(Layout *layout, const char *text, bool is_in_code);
// A comment that its line does not close.
void layout_open_comment(Layout *layout);
