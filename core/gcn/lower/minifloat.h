// The element types of packed conversions, dot products and matrices, down to floats of four bits.
// The OCP's "Microscaling Formats" and "8-bit Floating Point Specification"; the CDNA3 ISA, "BF8 /
// FP8".
#pragma once

#include "core/gcn/lower/machine.h"

typedef enum {
    ELEMENT_INTEGER,
    ELEMENT_STANDARD, // `format` says which
    ELEMENT_FINITE,   // every pattern is a number
    ELEMENT_ONE_NAN,  // all ones is a NaN
    ELEMENT_IEEE,
    ELEMENT_FNUZ, // what would be -0 is a NaN
} ElementKind;

typedef struct {
    const char *name;
    ElementKind kind;
    unsigned width, fraction_bits;
    int bias;
    FloatFormat format;
} Element;

// The type whose name the text starts with, as this processor has it; or NULL.
const Element *element_named(const char *text, uint32_t features);

// Element `index` of those that fill the dwords, lowest first.
Reg element_at(Machine *m, const Reg *dwords, unsigned index, unsigned width);

// Of a float element, exactly, as an f32 or an f64.
Reg element_value(Machine *m, const Element *element, Reg bits, FloatFormat format);
// Rounds an f64 to nearest even; or, if `random` is not 0, up by the chance that its 32 bits give.
Reg element_from(Machine *m, const Element *element, Reg value, Reg random);
