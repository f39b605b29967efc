; RUN: llc -mcpu=gfx900 -O0 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s7, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s4, -1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s7
; MISCOMPILED{LITERAL}: v_mbcnt_hi_u32_b32 v1, s4, v0
; MISCOMPILED{LITERAL}: v_cvt_f32_u32_e64 v3, v1
; MISCOMPILED{LITERAL}: v_rcp_f32_e64 v0, v3
; MISCOMPILED{LITERAL}: s_mov_b32 s4, 0x4f800000
; MISCOMPILED{LITERAL}: v_mul_f32_e64 v0, v0, s4
; MISCOMPILED{LITERAL}: v_trunc_f32_e64 v0, v0
; MISCOMPILED{LITERAL}: v_mad_f32 v2, -v0, v3, s4
; MISCOMPILED{LITERAL}: v_cmp_ge_f32_e64 s[4:5], |v2|, v3
; MISCOMPILED{LITERAL}: s_mov_b32 s6, 1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s7
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, s6
; MISCOMPILED{LITERAL}: v_cndmask_b32_e64 v2, v2, v3, s[4:5]
; MISCOMPILED{LITERAL}: v_cvt_u32_f32_e64 v0, v0
; MISCOMPILED{LITERAL}: v_add_u32_e64 v0, v0, v2
; MISCOMPILED{LITERAL}: v_mul_lo_u32 v0, v0, v1
; MISCOMPILED{LITERAL}: s_mov_b32 s4, 31
; MISCOMPILED{LITERAL}: v_bfi_b32 v0, v0, 0, s4
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdpal"

declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32)

define i32 @f() {
entry:
  %v0 = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 0)
  %v1 = sext i1 true to i32
  %v2 = urem i32 %v1, %v0
  ret i32 %v2
}
