// The table of processors.
#include "core/gcn/target.h"

#include <glib.h>

enum { CDNA2 = GFX9 | HAS_DOT | HAS_AGPRS | HAS_CDNA2 };

static const struct {
    const char *pattern;
    uint32_t features;
} targets[] = {
    {"gfx900", GFX9},
    {"gfx902", GFX9},
    {"gfx904", GFX9},
    {"gfx909", GFX9},
    {"gfx90c", GFX9},
    {"gfx9-generic", GFX9},
    {"gfx906", GFX9 | HAS_DOT},
    {"gfx908", GFX9 | HAS_DOT | HAS_AGPRS},
    {"gfx90a", CDNA2},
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
