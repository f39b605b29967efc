// The processors whose code has a model.
#pragma once

#include <stdint.h>

// A processor has one generation and any of the rest. An instruction lists those that have it.
enum {
    GFX9 = 1 << 0,
    GFX10 = 1 << 1,
    GFX11 = 1 << 2,
    GFX12 = 1 << 3,
    HAS_DOT = 1 << 4,   // dot products, v_fmac_f32, v_xnor_b32 and v_fma_mix
    HAS_AGPRS = 1 << 5, // accumulation registers
    HAS_CDNA2 = 1 << 6, // packed f32, v_fmac_f64; AGPRs follow the VGPRs in one file
    HAS_CDNA3 = 1 << 7, // 64-bit moves and additions
    HAS_CDNA4 = 1 << 8, // bitop3, packed conversions
    HAS_SALU_FLOAT = 1 << 9,
    HAS_SRAM_ECC = 1 << 10,        // it can be turned on, and then d16 loads write a whole register
    HAS_FLAT_OFFSET_BUG = 1 << 11, // a flat access to global memory ignores its offset
    HAS_LDS_ALIGNMENT_BUG = 1 << 12,
    HAS_MAD_FORWARDING_BUG = 1 << 13,

    GFX11_UP = GFX11 | GFX12,
    GFX10_UP = GFX10 | GFX11_UP,
    GFX9_10 = GFX9 | GFX10,
    UP_TO_GFX11 = GFX9_10 | GFX11,
    ALL_GFX = GFX9 | GFX10_UP,
    PACKED_IDS = HAS_CDNA2 | GFX11_UP,          // a kernel's three work-item ids share v0
    ARCHITECTED_SCRATCH = HAS_CDNA3 | GFX11_UP, // scratch needs no descriptor
};

// Those bits for a name such as "gfx90a", or 0 if it has no model.
uint32_t gcn_target_features(const char *cpu);

// The name of the processor with that EF_AMDGPU_MACH number, or NULL if it has no model.
const char *gcn_target_of_machine(unsigned number);

// The name under which LLVM 22 knows the same instruction set.
const char *gcn_target_current_name(const char *cpu);
