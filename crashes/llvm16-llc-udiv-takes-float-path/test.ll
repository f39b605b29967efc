; RUN: llc -mcpu=gfx1030 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_waitcnt_vscnt null, 0x0
; MISCOMPILED{LITERAL}: v_cvt_f32_u32_e32 v0, v1
; MISCOMPILED{LITERAL}: v_mul_f32_e32 v1, 0x3e4ccccd, v0
; MISCOMPILED{LITERAL}: v_trunc_f32_e32 v1, v1
; MISCOMPILED{LITERAL}: v_fmac_f32_e32 v0, 0xc0a00000, v1
; MISCOMPILED{LITERAL}: v_cvt_u32_f32_e32 v1, v1
; MISCOMPILED{LITERAL}: v_cmp_le_f32_e64 vcc_lo, 0x40a00000, |v0|
; MISCOMPILED{LITERAL}: v_add_co_ci_u32_e32 v0, vcc_lo, 0, v1, vcc_lo
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, 0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %a0) {
entry:
  %v0 = lshr i64 %a0, 32
  %v1 = udiv i64 %v0, 5
  ret i64 %v1
}
