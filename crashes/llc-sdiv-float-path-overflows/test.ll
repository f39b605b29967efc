; RUN: llc -mcpu=gfx90a < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_ashrrev_i32_e32 v1, 31, v0
; MISCOMPILED{LITERAL}: v_cvt_f32_i32_e32 v2, v1
; MISCOMPILED{LITERAL}: v_cvt_f32_i32_sdwa v3, sext(v0) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; MISCOMPILED{LITERAL}: v_xor_b32_sdwa v0, sext(v0), v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
; MISCOMPILED{LITERAL}: v_ashrrev_i32_e32 v0, 30, v0
; MISCOMPILED{LITERAL}: v_rcp_iflag_f32_e32 v4, v2
; MISCOMPILED{LITERAL}: v_or_b32_e32 v0, 1, v0
; MISCOMPILED{LITERAL}: v_mul_f32_e32 v1, v3, v4
; MISCOMPILED{LITERAL}: v_trunc_f32_e32 v1, v1
; MISCOMPILED{LITERAL}: v_cvt_i32_f32_e32 v4, v1
; MISCOMPILED{LITERAL}: v_mad_f32 v1, -v1, v2, v3
; MISCOMPILED{LITERAL}: v_cmp_ge_f32_e64 vcc, |v1|, |v2|
; MISCOMPILED{LITERAL}: v_cndmask_b32_e32 v0, 0, v0, vcc
; MISCOMPILED{LITERAL}: v_add_u32_e32 v0, v4, v0
; MISCOMPILED{LITERAL}: v_bfe_i32 v0, v0, 0, 16
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a0) {
entry:
  %v0 = ashr i32 %a0, 16
  %v1 = ashr i32 %v0, 16
  %v2 = sdiv i32 %v0, %v1
  ret i32 %v2
}
