// Colour and a status line, for streams that are terminals.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_GOOD, STYLE_BAD, STYLE_WARNING } Style;

bool terminal_is_live(FILE *stream);
// The escape sequence, or "" if the stream is no terminal or NO_COLOR is set.
const char *terminal_style(FILE *stream, Style style);

// Rewrites one line on standard error, if that is a terminal.
void terminal_status(const char *format, ...) G_GNUC_PRINTF(1, 2);
void terminal_clear_status(void);

// Lets the children that are forked from now on rewrite that line too.
void terminal_share_status(void);
