// The opcode table. AMD's names are regular enough that patterns cover all generations.
#include "core/gcn/isa/opcode.h"

#include <glib.h>
#include <string.h>

// clang-format off
// The first row that matches counts.
static const struct {
    const char *patterns;
    Unit unit;
} units[] = {
    {"s_load_* s_store_* s_buffer_* s_scratch_* s_atomic_* s_dcache_* s_gl1_inv s_mem*time s_atc_probe* "
     "s_prefetch_*", UNIT_SMEM},
    {"s_branch s_cbranch_* s_wait* s_nop s_endpgm* s_code_end s_trap s_barrier* s_get_barrier_state s_sleep* "
     "s_sendmsg* s_sethalt s_setkill s_setprio s_wakeup s_icache_inv s_*perflevel s_ttracedata* s_clause "
     "s_delay_alu s_*inst_prefetch* s_round_mode s_denorm_mode s_version", UNIT_CONTROL},
    {"s_*", UNIT_SALU},
    {"v_mfma_* v_smfmac_* v_wmma_* v_swmmac_*", UNIT_MATRIX},
    {"v_s_* v_rcp_* v_rsq_* v_sqrt_* v_exp_* v_log_* v_sin_* v_cos_*", UNIT_TRANS},
    {"v_*", UNIT_VALU},
    {"buffer_* tbuffer_* image_* global_* scratch_*", UNIT_VMEM},
    {"flat_*", UNIT_FLAT},
    {"lds_*_load ds_param_load ds_direct_load exp export", UNIT_EXPORT},
    {"ds_*", UNIT_LDS},
};

// Every row that matches counts. A pattern after `!` takes names out of its row again.
static const struct {
    const char *patterns;
    uint32_t traits;
} traits[] = {
    {"s_branch s_cbranch_* s_subvector_loop_* !s_cbranch_*_fork !s_cbranch_join", BRANCHES},
    {"s_branch s_endpgm* s_setpc_b64 s_rfe_* s_code_end s_trap v_illegal", NEVER_FALLS},
    {"s_swappc_b64 s_call_b64", CALLS},
    {"*_load_* ds_read* image_sample* image_gather* image_*load image_*bvh*", LOADS},
    {"*_store_* ds_write* image_store", STORES},
    {"*atomic_* ds_* !ds_read* !ds_load_* !ds_write* !ds_store_* !ds_*permute* !ds_swizzle_b32 !ds_nop "
     "!ds_gws_* !ds_*_load", LOADS | STORES},
    {"v_cmp_* v_cmpx_*", COMPARES},
    {"*_store_* image_store ds_* !ds_read* !ds_load_* !ds_*_rtn* !ds_*permute* !ds_swizzle_b32 !ds_append "
     "!ds_consume !ds_ordered_count !ds_*_load", NO_OUTPUT},
    {"s_cmp_* s_cmpk_* s_bitcmp* s_setreg_* s_setpc_b64 s_rfe_* s_cbranch_* s_branch s_set_gpr_idx_* s_setvskip "
     "s_waitcnt_*cnt s_sleep_var s_alloc_vgpr s_barrier* s_sendmsg s_sendmsghalt s_*_mode s_atc_probe* "
     "s_dcache_* s_*prefetch_* v_mfma_ld_scale_b32 exp export", NO_OUTPUT},
    {"v_*_co_* v_div_scale_* v_mad_u64_u32 v_mad_i64_i32 v_swap* v_permlane*_swap_b32", TWO_OUTPUTS},
    {"?_fmac_* v_mac_* v_pk_fmac_* v_dot?c_* v_dot2acc_* v_smfmac_* v_swmmac_* v_cvt_pkaccum_* v_*_mixlo_* "
     "v_*_mixhi_* v_writelane_b32 v_swap* v_permlane*16* v_permlane32_* *_load*_d16* ds_read*_d16* s_cmov* "
     "s_addk_* s_mulk_* s_bitset* v_cvt_pk_?f8_f32 v_cvt_pk_fp8_f32 v_cvt_sr_* v_cvt_scalef32_*f16_?f8 "
     "v_cvt_scalef32_*f16_fp8 v_cvt_scalef32_*_fp4_* v_cvt_scalef32_*_fp8_* v_cvt_scalef32_*_bf8_* "
     "*_load_block !v_cvt_scalef32_pk_*f16_??8", READS_OUTPUT},
    {"s_addc_* s_subb_* s_*_co_ci_* s_cselect_* s_cmov* s_cbranch_scc?", READS_SCC},
    {"s_add* s_sub_* s_subb_* s_min_?32 s_max_?32 s_abs* s_and* s_or* s_xor* s_nand* s_nor* s_xnor* s_not_* "
     "s_lsh* s_ashr* s_bfe_* s_bcnt* s_wqm_* s_quadmask_* s_cmp_* s_cmpk_* s_bitcmp* s_alloc_vgpr "
     "s_barrier_signal_isfirst s_barrier_leave !s_add_f* !s_sub_f* !s_m??_f32 !s_*_nc_u64", WRITES_SCC},
    {"s_cbranch_vcc* v_div_fmas_*", READS_VCC},
    {"s_cbranch_exec* s_*exec_b?? s_subvector_loop_*", READS_EXEC},
    {"s_*exec_b?? v_cmpx_* s_subvector_loop_*", WRITES_EXEC},
    {"v_readlane_b32 v_writelane_b32 v_s_*", ONCE_A_WAVE},
    {"?_movrel* v_swaprel_b32 *_block", INDEXES | READS_M0},
    {"*_load_lds_*", TO_LDS | NO_OUTPUT},
    {"ds_*_addtid_* ds_append ds_consume ds_gws_* ds_ordered_count s_sendmsg s_sendmsghalt s_ttracedata "
     "v_interp_p?_f32 v_interp_p*l* v_interp_mov_* lds_*_load ds_*_load", READS_M0},
    {"s_set_gpr_idx_* !s_set_gpr_idx_off", READS_M0 | WRITES_M0},
    {"v_*f16* v_*f32* v_*f64* s_*f16* s_*f32* s_getreg_b32", READS_MODE},
    {"s_setreg_* s_round_mode s_denorm_mode s_set_gpr_idx_on s_set_gpr_idx_off s_setvskip", READS_MODE | WRITES_MODE},
    {".* s_wait* s_nop s_sleep s_setprio s_clause s_delay_alu s_*inst_prefetch* s_trap s_version s_*perflevel "
     "s_ttracedata_imm global_inv global_wb* buffer_inv* buffer_wb* !s_waitcnt_*cnt", FREE_SYNTAX},
    {"image_* exp export v_interp_* lds_*_load ds_param_load ds_direct_load ds_bvh_* ds_*_gs_reg_rtn "
     "ds_ordered_count v_cube* v_mullit_f32 v_screen_partition_* s_endpgm_ordered_ps_done s_wait_event", GRAPHICS},
};
// clang-format on

bool opcode_name_matches(const char *patterns, const char *name) {
    bool found = false;
    for (const char *at = patterns; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        bool removes = *at == '!';
        // Most patterns differ from the name before their first wildcard.
        size_t fixed = strcspn(at + removes, "*? ");
        if (found == removes && !strncmp(at + removes, name, fixed)) {
            g_autofree char *pattern = g_strndup(at + removes, length - removes);
            found ^= g_pattern_match_simple(pattern, name);
        }
        at += length;
    }
    return found;
}

const Opcode *opcode_named(const char *name) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    Opcode *opcode = g_hash_table_lookup(known, name);
    if (opcode)
        return opcode;
    opcode = g_new0(Opcode, 1);
    opcode->name = g_strdup(name);
    for (size_t i = 0; !opcode->unit && i < G_N_ELEMENTS(units); i++)
        opcode->unit = opcode_name_matches(units[i].patterns, name) ? units[i].unit : UNIT_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        opcode->traits |= opcode_name_matches(traits[i].patterns, name) ? traits[i].traits : 0;
    g_hash_table_insert(known, (char *)opcode->name, opcode);
    return opcode;
}
