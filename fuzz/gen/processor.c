#include "fuzz/gen/processor.h"

#include "core/gcn/isa/target.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *prefix; // after "llvm.amdgcn."
    uint32_t any_of, none_of;
    unsigned wave_size; // or 0 for both
} INTRINSICS[] = {
    {"permlane16.", GFX10_UP, 0, 0},
    {"permlane16(", GFX10_UP, 0, 0},
    {"permlanex16", GFX10_UP, 0, 0},
    {"mov.dpp8", GFX10_UP, 0, 0},
    {"udot4", HAS_DOT | GFX11_UP, 0, 0},
    {"udot8", HAS_DOT | GFX11_UP, 0, 0},
    {"sdot4", HAS_DOT, GFX11_UP, 0},
    {"sdot2", HAS_DOT, GFX11_UP, 0},
    {"udot2", HAS_DOT, GFX11_UP, 0},
    {"sudot4", GFX11_UP, 0, 0},
    {"mfma.f64", HAS_CDNA2, 0, 0},
    {"mfma.", HAS_AGPRS, 0, 0},
    {"wmma.f32.16x16x16.f16.v8f32.v16f16", GFX11, 0, 32},
    {"wmma.f32.16x16x16.f16.v4f32.v16f16", GFX11, 0, 64},
    {"wmma.f32.16x16x16.f16.v8f32.v8f16", GFX12, 0, 32},
    {"wmma.f32.16x16x16.f16.v4f32.v4f16", GFX12, 0, 64},
};

Processor processor_named(const char *name, unsigned wave_size) {
    uint32_t features = name ? gcn_target_features(name) : 0;
    return (Processor){features, wave_size ? wave_size : features & GFX10_UP ? 32 : 64};
}

bool processor_has_intrinsics(Processor processor, const char *text) {
    static const char FAMILY[] = "llvm.amdgcn.";
    while ((text = strstr(text, FAMILY))) {
        text += strlen(FAMILY);
        for (size_t i = 0; i < G_N_ELEMENTS(INTRINSICS); i++)
            if (g_str_has_prefix(text, INTRINSICS[i].prefix) &&
                (!(processor.features & INTRINSICS[i].any_of) ||
                 processor.features & INTRINSICS[i].none_of ||
                 (INTRINSICS[i].wave_size && INTRINSICS[i].wave_size != processor.wave_size)))
                return false;
    }
    return true;
}
