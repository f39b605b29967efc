// Validates a Triton cache, which keeps each kernel's IR beside its machine code.
#pragma once

#include "validator/module/validation.h"

// `folder` is the cache or one of its entries. Each reason ends with the file that it is about,
// since a kernel is cached once for each specialisation. Fails if there is nothing to check.
bool validate_triton_cache(const char *folder, const ValidationOptions *options,
                           Validation *validation, GError **error);
// Whether it, or a folder in it, has the IR of a kernel.
bool is_triton_cache(const char *folder);
