// A validation for a person, and for a script.
#pragma once

#include "core/support/terminal.h"
#include "validator/module/validation.h"

#include <stdio.h>

void validation_print(const Validation *validation, FILE *out);
json_t *validation_to_json(const Validation *validation);

// These escape what a terminal would obey. `pass` and `text` may be NULL.
void print_heading(FILE *out, const char *function, Style style, const char *word, const char *pass,
                   const char *message);
void print_indented(FILE *out, const char *text);
