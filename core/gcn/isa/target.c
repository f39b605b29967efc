// The table of processors. AMDGPUUsage, "Processors" and "AMDGPU EF_AMDGPU_MACH Values".
#include "core/gcn/isa/target.h"

#include <glib.h>

enum {
    VEGA20 = GFX9 | HAS_DOT | HAS_SRAM_ECC,
    CDNA2 = VEGA20 | HAS_AGPRS | HAS_CDNA2,
    CDNA3 = CDNA2 | HAS_CDNA3,
    RDNA2 = GFX10 | HAS_DOT,
    RDNA1 = RDNA2 | HAS_FLAT_OFFSET_BUG | HAS_LDS_ALIGNMENT_BUG,
    RDNA3 = GFX11 | HAS_DOT | HAS_MAD_FORWARDING_BUG,
    RDNA3_5 = GFX11 | HAS_DOT | HAS_SALU_FLOAT,
    RDNA4 = GFX12 | HAS_DOT | HAS_SALU_FLOAT,
};

typedef struct {
    const char *name;
    unsigned machine;
    uint32_t features;
    const char *current_name; // if LLVM has dropped `name`
} Target;

// Code object 2 has odd numbers for the variants with xnack.
// clang-format off
static const Target targets[] = {
    {"gfx900", 0x2c, GFX9, NULL},       {"gfx901", 0, GFX9, "gfx900"},
    {"gfx902", 0x2d, GFX9, NULL},       {"gfx903", 0, GFX9, "gfx902"},
    {"gfx904", 0x2e, GFX9, NULL},       {"gfx905", 0, GFX9, "gfx904"},
    {"gfx906", 0x2f, VEGA20, NULL},     {"gfx907", 0, VEGA20, "gfx906"},
    {"gfx909", 0x31, GFX9, NULL},       {"gfx90c", 0x32, GFX9, NULL},
    {"gfx908", 0x30, VEGA20 | HAS_AGPRS, NULL},
    {"gfx90a", 0x3f, CDNA2, NULL},
    {"gfx940", 0x40, CDNA3, "gfx942"},  {"gfx941", 0x4b, CDNA3, "gfx942"},
    {"gfx942", 0x4c, CDNA3, NULL},      {"gfx950", 0x4f, CDNA3 | HAS_CDNA4, NULL},
    {"gfx1010", 0x33, RDNA1, NULL},     {"gfx1011", 0x34, RDNA1, NULL},
    {"gfx1012", 0x35, RDNA1, NULL},     {"gfx1013", 0x42, RDNA1, NULL},
    {"gfx1030", 0x36, RDNA2, NULL},     {"gfx1031", 0x37, RDNA2, NULL},
    {"gfx1032", 0x38, RDNA2, NULL},     {"gfx1033", 0x39, RDNA2, NULL},
    {"gfx1034", 0x3e, RDNA2, NULL},     {"gfx1035", 0x3d, RDNA2, NULL},
    {"gfx1036", 0x45, RDNA2, NULL},
    {"gfx1100", 0x41, RDNA3, NULL},     {"gfx1101", 0x46, RDNA3, NULL},
    {"gfx1102", 0x47, RDNA3, NULL},     {"gfx1103", 0x44, RDNA3, NULL},
    {"gfx1150", 0x43, RDNA3_5, NULL},   {"gfx1151", 0x4a, RDNA3_5, NULL},
    {"gfx1152", 0x55, RDNA3_5, NULL},   {"gfx1153", 0x58, RDNA3_5, NULL},
    {"gfx1200", 0x48, RDNA4, NULL},     {"gfx1201", 0x4e, RDNA4, NULL},
    {"gfx9-generic", 0x51, GFX9, NULL}, {"gfx9-4-generic", 0x5f, CDNA3, NULL},
    {"gfx10-1-generic", 0x52, RDNA1, NULL}, {"gfx10-3-generic", 0x53, RDNA2, NULL},
    {"gfx11-generic", 0x54, RDNA3, NULL},   {"gfx12-generic", 0x59, RDNA4, NULL},
};
// clang-format on

static const Target *find_target(const char *cpu) {
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_str_equal(targets[i].name, cpu))
            return &targets[i];
    return NULL;
}

uint32_t gcn_target_features(const char *cpu) {
    const Target *target = find_target(cpu);
    return target ? target->features : 0;
}

const char *gcn_target_of_machine(unsigned number) {
    for (size_t i = 0; number && i < G_N_ELEMENTS(targets); i++)
        if (targets[i].machine == number)
            return targets[i].name;
    return NULL;
}

const char *gcn_target_current_name(const char *cpu) {
    const Target *target = find_target(cpu);
    return target && target->current_name ? target->current_name : cpu;
}
