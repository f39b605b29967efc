// The intrinsics that the generator uses and only some AMD processors have.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Zeroed, it stands for any processor, and so has none of them.
typedef struct {
    uint32_t features; // see core/gcn/isa/target.h
    unsigned wave_size;
} Processor;

// `name` may be NULL, and `wave_size` 0 for the processor's own.
Processor processor_named(const char *name, unsigned wave_size);
// Whether it has all of those that the text names.
bool processor_has_intrinsics(Processor processor, const char *text);
