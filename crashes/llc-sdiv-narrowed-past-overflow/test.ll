; RUN: llc -mcpu=gfx1201 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_wait_loadcnt_dscnt 0x0
; MISCOMPILED{LITERAL}: s_wait_expcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_samplecnt 0x0
; MISCOMPILED{LITERAL}: s_wait_bvhcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: v_ashrrev_i32_e32 v1, 31, v0
; MISCOMPILED{LITERAL}: v_sub_nc_u32_e32 v5, 0, v0
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; MISCOMPILED{LITERAL}: v_add_nc_u32_e32 v2, v1, v1
; MISCOMPILED{LITERAL}: v_max_i32_e32 v0, v5, v0
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; MISCOMPILED{LITERAL}: v_xor_b32_e32 v2, v2, v1
; MISCOMPILED{LITERAL}: v_xor_b32_e32 v1, v1, v1
; MISCOMPILED{LITERAL}: v_cvt_f32_u32_e32 v3, v2
; MISCOMPILED{LITERAL}: v_sub_nc_u32_e32 v4, 0, v2
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(TRANS32_DEP_1)
; MISCOMPILED{LITERAL}: v_rcp_iflag_f32_e32 v3, v3
; MISCOMPILED{LITERAL}: v_mul_f32_e32 v3, 0x4f7ffffe, v3
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_cvt_u32_f32_e32 v3, v3
; MISCOMPILED{LITERAL}: v_mul_lo_u32 v4, v4, v3
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_mul_hi_u32 v4, v3, v4
; MISCOMPILED{LITERAL}: v_add_nc_u32_e32 v3, v3, v4
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_mul_hi_u32 v3, v0, v3
; MISCOMPILED{LITERAL}: v_mul_lo_u32 v4, v3, v2
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; MISCOMPILED{LITERAL}: v_sub_nc_u32_e32 v0, v0, v4
; MISCOMPILED{LITERAL}: v_add_nc_u32_e32 v4, 1, v3
; MISCOMPILED{LITERAL}: v_sub_nc_u32_e32 v5, v0, v2
; MISCOMPILED{LITERAL}: v_cmp_ge_u32_e32 vcc_lo, v0, v2
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_vcc(0)
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_dual_cndmask_b32 v3, v3, v4 :: v_dual_cndmask_b32 v0, v0, v5
; MISCOMPILED{LITERAL}: v_add_nc_u32_e32 v4, 1, v3
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; MISCOMPILED{LITERAL}: v_cmp_ge_u32_e32 vcc_lo, v0, v2
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_vcc(0)
; MISCOMPILED{LITERAL}: v_cndmask_b32_e32 v0, v3, v4, vcc_lo
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_xor_b32_e32 v0, v0, v1
; MISCOMPILED{LITERAL}: v_sub_nc_u32_e32 v0, v0, v1
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_ashrrev_i32_e32 v1, 31, v0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i32 %a0) {
entry:
  %v0 = sext i32 %a0 to i64
  %v1 = ashr i64 %v0, 48
  %v2 = sdiv i64 %v0, %v1
  ret i64 %v2
}
