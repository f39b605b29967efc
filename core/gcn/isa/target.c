// The table of processors.
#include "core/gcn/isa/target.h"

#include <glib.h>

enum { CDNA2 = GFX9 | HAS_DOT | HAS_AGPRS | HAS_CDNA2 };

// The first that matches counts. Code object 2 has odd numbers for the variants with xnack.
static const struct {
    const char *pattern;
    uint32_t features;
} targets[] = {
    {"gfx906", GFX9 | HAS_DOT},
    {"gfx907", GFX9 | HAS_DOT},
    {"gfx908", GFX9 | HAS_DOT | HAS_AGPRS},
    {"gfx90a", CDNA2},
    {"gfx90?", GFX9},
    {"gfx9-generic", GFX9},
    {"gfx94?", CDNA2 | HAS_CDNA3},
    {"gfx9-4-generic", CDNA2 | HAS_CDNA3},
    {"gfx950", CDNA2 | HAS_CDNA3 | HAS_CDNA4},
    {"gfx101?", GFX10 | HAS_DOT},
    {"gfx103?", GFX10 | HAS_DOT},
    {"gfx10-?-generic", GFX10 | HAS_DOT},
    {"gfx110?", GFX11 | HAS_DOT},
    {"gfx11-generic", GFX11 | HAS_DOT},
    {"gfx115?", GFX11 | HAS_DOT | HAS_SALU_FLOAT},
    {"gfx120?", GFX12 | HAS_DOT | HAS_SALU_FLOAT},
    {"gfx12-generic", GFX12 | HAS_DOT | HAS_SALU_FLOAT},
};

uint32_t gcn_target_features(const char *cpu) {
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_pattern_match_simple(targets[i].pattern, cpu))
            return targets[i].features;
    return 0;
}
