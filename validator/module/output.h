// A validation for a person, and for a script.
#pragma once

#include "validator/module/validation.h"

#include <stdio.h>

void validation_print(const Validation *validation, FILE *out);
json_t *validation_to_json(const Validation *validation);
