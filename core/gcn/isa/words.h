// Numbers, quoted names and separators, as assembly and the YAML in it and around MIR write them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A whole decimal or hexadecimal integer, perhaps negative.
bool word_integer(const char *text, int64_t *value);

// The first of `stops` outside double quotes, or the end of the text.
char *word_end(const char *text, const char *stops);
// Ends `text` there, and returns what follows, past any blanks.
char *word_cut(char *text, const char *stops);

// Removes the quotes and their escapes, in place.
char *word_unquote(char *text);
// The same, and the prefix that marks a symbol as private.
char *word_symbol(char *text);
