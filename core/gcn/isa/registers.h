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

static inline bool location_is_scalar(Location location) {
    return location < LOCATION_VGPR;
}

// "s2", "v[4:5]", "vcc". The caller frees it.
char *location_name(Location first, unsigned count);

typedef enum { HALF_UNSAID, HALF_LOW, HALF_HIGH } Half; // v0, v0.l, v0.h

// Reads such a name. False if the text is none.
bool location_parse(const char *text, Location *location, unsigned *count, Half *half);
