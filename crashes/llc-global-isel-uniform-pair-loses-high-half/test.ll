; RUN: llc -mcpu=gfx1100 -global-isel < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_sext_i32_i16 s0, s0
; MISCOMPILED{LITERAL}: s_delay_alu instid0(SALU_CYCLE_1)
; MISCOMPILED{LITERAL}: v_dual_mov_b32 v0, s0 :: v_dual_mov_b32 v1, s0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i32:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define <2 x i32> @extended(<2 x i16> inreg %a0) {
entry:
  %v0 = sext <2 x i16> %a0 to <2 x i32>
  ret <2 x i32> %v0
}
