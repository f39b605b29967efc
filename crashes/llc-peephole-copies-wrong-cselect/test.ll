; RUN: llc -mcpu=gfx906 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_add_i32 s16, s16, 1
; MISCOMPILED{LITERAL}: s_bitcmp0_b32 s16, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s4, 0x8000
; MISCOMPILED{LITERAL}: s_cselect_b32 s6, 0, 8
; MISCOMPILED{LITERAL}: s_mov_b32 s5, 1
; MISCOMPILED{LITERAL}: s_mov_b32 s7, s6
; MISCOMPILED{LITERAL}: s_or_b64 s[4:5], s[6:7], s[4:5]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s4
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s5
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, 0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdpal"

define <2 x i64> @f(i32 inreg %a0) {
entry:
  %v0 = add nsw i32 1, %a0
  %v1 = and i32 %v0, 1
  %v2 = insertelement <2 x i64> splat (i64 8), i64 0, i32 %v1
  %v3 = add <2 x i64> <i64 32768, i64 1>, %v2
  ret <2 x i64> %v3
}
