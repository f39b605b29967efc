; RUN: llc -mcpu=gfx1100 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, v0
; MISCOMPILED{LITERAL}: v_mov_b16_e32 v3.h, 0
; MISCOMPILED{LITERAL}: v_mov_b16_e32 v3.l, v1.h
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_mad_u64_u32 v[0:1], null, v2, v3, 1
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %a0) {
entry:
  %v0 = and i64 %a0, 16777215
  %v1 = lshr i64 %a0, 48
  %v2 = mul i64 %v0, %v1
  %v3 = add i64 %v2, 1
  ret i64 %v3
}
