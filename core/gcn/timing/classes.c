#include "core/gcn/timing/classes.h"

#include "core/gcn/isa/target.h"

#include <stdio.h>
#include <string.h>

// clang-format off
static const struct {
    const char *patterns;
    Classes classes;
} named_classes[] = {
    {"v_wmma_* v_swmmac_*", IS_WMMA},
    {"v_dot*", IS_DOT},
    {"v_readlane_b32 v_readfirstlane_b32", IS_READLANE},
    {"v_writelane_b32", IS_WRITELANE},
    {"v_permlane*", IS_PERMLANE},
    {"v_div_fmas_*", IS_DIV_FMAS},
    {"v_fma_f64 v_fmac_f64", IS_FMA_64},
    {"v_accvgpr_read*", IS_ACC_READ},
    {"v_accvgpr_write*", IS_ACC_WRITE},
    {"v_fma_mixhi_f16 v_cvt_scalef32_sr_pk_fp4_*", NARROWS_RESULT},
    {"s_sleep_var", IS_SALU},
    {"v_lshlrev_b64 v_lshrrev_b64 v_ashrrev_i64", IS_SHIFT_64},
    {"scratch_store_*", IS_SCRATCH_STORE},
    {"v_nop", IS_V_NOP},
    {"s_nop", IS_S_NOP},
    {"ds_nop", IS_DS_NOP},
    {"s_setreg_*", IS_SETREG},
    {"s_getreg_*", IS_GETREG},
    {"s_setvskip", IS_SETVSKIP},
    {"s_denorm_mode", IS_DENORM_MODE},
    {"s_branch s_cbranch_*", IS_BRANCH},
    {"s_setpc_b64 s_swappc_b64", IS_JUMP},
    {"*_atomic_f* *_atomic_*_f32 *_atomic_*_f64", IS_FLOAT_ATOMIC},
    {"s_sendmsg s_sendmsghalt s_ttracedata s_movrel* ds_*_addtid_* ds_gws_* v_interp_*",
     READS_M0_EARLY},
};

static const struct {
    uint32_t processors;
    const char *patterns, *subject;
} lacking[] = {
    {ALL_GFX, "s_store_* s_buffer_store_* s_scratch_store_* s_atomic_* s_buffer_atomic_*", "scalar stores"},
    {ALL_GFX, "s_cbranch_*_fork s_cbranch_join s_call_b64 s_subvector_loop_* s_rfe_*", "such jumps"},
    {ALL_GFX, "ds_gws_* ds_ordered_count ds_*_gs_reg_rtn ds_bvh_*", "this unit"},
    {GFX9, "buffer_store_lds_dword", "stores from LDS"},
    {GFX11_UP, "lds_*_load ds_param_load ds_direct_load v_interp_*", "interpolation"},
    {GFX12, "*_block s_alloc_vgpr", "this instruction"},
    {HAS_FLAT_OFFSET_BUG, "image_* s_inst_prefetch", "its errata on gfx101x"},
    {HAS_SALU_FLOAT, "exp", "the priority of exports"},
};
// clang-format on

static Classes unit_classes(const Opcode *opcode) {
    static const Classes classes[] = {[UNIT_SALU] = IS_SALU,    [UNIT_SMEM] = IS_SMEM,
                                      [UNIT_VALU] = IS_VALU,    [UNIT_TRANS] = IS_VALU | IS_TRANS,
                                      [UNIT_MATRIX] = IS_VALU,  [UNIT_VMEM] = IS_VMEM,
                                      [UNIT_LDS] = IS_LDS,      [UNIT_FLAT] = IS_VMEM | IS_FLAT,
                                      [UNIT_EXPORT] = IS_EXPORT};
    return IS_ANY | classes[opcode->unit] | (opcode->traits & STORES ? WRITES_MEMORY : 0);
}

// The passes follow from the shape: the manuals' lists of MFMA opcodes, with 4 cycles to a pass.
static void read_matrix_shape(const char *name, uint32_t features, OpcodeTiming *timing) {
    const char *shape = strstr(name, "32_");
    if (strstr(name, "_f64_")) {
        bool is_large = strstr(name, "16x16");
        timing->classes |= is_large ? IS_DGEMM_16 : IS_DGEMM_4;
        timing->passes = !is_large ? 4 : features & HAS_CDNA4 ? 16 : 8;
        return;
    }
    unsigned rows = shape ? strtoul(shape + strlen("32_"), NULL, 10) : 0;
    if (rows != 4 && rows != 16 && rows != 32) {
        timing->lacked = "this matrix instruction";
        return;
    }
    bool is_single = features & HAS_CDNA3 && g_str_has_suffix(name, "_f32");
    bool has_blocks = strstr(name, "b_");
    timing->classes |= is_single ? IS_SGEMM : IS_XDL;
    timing->passes = rows / 2;
    if (features & HAS_CDNA3 && !is_single && !has_blocks && !strstr(name, "f8f6f4"))
        timing->passes /= 2;
}

static unsigned bytes_named(const char *name) {
    static const struct {
        const char *patterns;
        unsigned bytes;
    } sizes[] = {{"*byte* *_?8 *_?8_*", 1}, {"*short* *_?16 *_?16_d16*", 2},
                 {"*x2 *_?64", 8},          {"*x3 *_b96", 12},
                 {"*x4 *_b128", 16},        {"*dword *_?32", 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (opcode_name_matches(sizes[i].patterns, name))
            return sizes[i].bytes;
    return 0;
}

static unsigned halves_named(const Opcode *opcode, unsigned bytes) {
    const char *name = opcode->name;
    if (opcode->unit == UNIT_VALU || opcode->unit == UNIT_TRANS)
        return opcode_name_matches("*_?16 !v_pk_* !v_dot* !*mix* !*_pk_* !*_pk32_* !*_?32_?16 "
                                   "!v_sad_* !*_sat_pk* v_cvt_f32_f16",
                                   name)
                   ? LOW_HALF
                   : BOTH_HALVES;
    if (strstr(name, "d16_hi"))
        return HIGH_HALF;
    if (opcode->traits & LOADS)
        return opcode_name_matches("*_d16 *_d16_?8 *_d16_b16 *_d16_x *_d16_format_x", name)
                   ? LOW_HALF
                   : BOTH_HALVES;
    return bytes == 1 || bytes == 2 ? LOW_HALF : BOTH_HALVES;
}

OpcodeTiming opcode_timing(const Opcode *opcode, uint32_t features) {
    const char *name = opcode->name;
    OpcodeTiming timing = {.classes = unit_classes(opcode)};
    if (timing.classes & (IS_VMEM | IS_LDS))
        timing.bytes = bytes_named(name);
    timing.halves = halves_named(opcode, timing.bytes);
    timing.takes_carry = opcode_name_matches("v_addc_* v_subb* v_*_co_ci_*", name);
    timing.takes_mask = timing.takes_carry || g_str_has_prefix(name, "v_cndmask_");
    for (size_t i = 0; i < G_N_ELEMENTS(named_classes); i++)
        if (opcode_name_matches(named_classes[i].patterns, name))
            timing.classes |= named_classes[i].classes;
    if (opcode->unit == UNIT_MATRIX && !(timing.classes & IS_WMMA))
        read_matrix_shape(name, features, &timing);
    for (size_t i = 0; i < G_N_ELEMENTS(lacking); i++)
        if (features & lacking[i].processors && opcode_name_matches(lacking[i].patterns, name))
            timing.lacked = lacking[i].subject;
    if (opcode->unit == UNIT_UNKNOWN)
        timing.lacked = "an unknown instruction";
    return timing;
}
