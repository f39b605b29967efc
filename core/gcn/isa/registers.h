// The registers of a wave, and their names.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Everything that holds 32 bits of the machine's state. The scalar ones follow the hardware's
// numbering, so that a register range is a range of locations.
typedef uint32_t Location;
enum {
    SGPR_COUNT = 106,
    VGPR_COUNT = 256,

    LOCATION_SGPR = 0,
    LOCATION_VCC = 106,
    LOCATION_TTMP = 108,
    LOCATION_M0 = 124,
    LOCATION_EXEC = 126, // holds a bit for each lane, so in wave64 it covers the next one too
    LOCATION_EXEC_HI = 127,
    LOCATION_FLAT_SCRATCH = 128,
    LOCATION_SCC = 130, // one bit
    LOCATION_MODE = 131,
    LOCATION_VGPR = 256,
    LOCATION_AGPR = 512,
    LOCATION_SHADOW = 768, // for each SGPR, what it held when the lane was last active at a write
    LOCATION_SLOT = 1024,  // the dwords of the stack frame
};

// MIR's virtual registers lie beyond all those. From its low bits up, such a location holds the
// dword, the register's number, the depth of the call that it belongs to, and these flags.
enum {
    VIRTUAL_DWORDS = 32,
    VIRTUAL_NUMBERS = 1 << 17,
    VIRTUAL_DEPTH = VIRTUAL_DWORDS * VIRTUAL_NUMBERS,
    VIRTUAL_SHADOW = 1 << 28,
    VIRTUAL_SCALAR = 1 << 29,
    LOCATION_VIRTUAL = 1 << 30,
};

static inline bool location_is_virtual(Location location) {
    return location >= LOCATION_VIRTUAL;
}

static inline bool location_is_scalar(Location location) {
    return location < LOCATION_VGPR ||
           (location & (VIRTUAL_SCALAR | VIRTUAL_SHADOW)) == VIRTUAL_SCALAR;
}

static inline Location location_shadow(Location sgpr) {
    return sgpr + (location_is_virtual(sgpr) ? VIRTUAL_SHADOW : LOCATION_SHADOW);
}

// The SGPR that it is the shadow of, or else itself.
static inline Location location_unshadowed(Location location) {
    return location_is_virtual(location)                             ? location & ~VIRTUAL_SHADOW
           : location >= LOCATION_SHADOW && location < LOCATION_SLOT ? location - LOCATION_SHADOW
                                                                     : location;
}

// "s2", "v[4:5]", "vcc", "%7.sub1". The caller frees it.
char *location_name(Location first, unsigned count);

typedef enum { HALF_UNSAID, HALF_LOW, HALF_HIGH } Half; // v0, v0.l, v0.h

// Reads such a name. False if the text is none.
bool location_parse(const char *text, Location *location, unsigned *count, Half *half);
