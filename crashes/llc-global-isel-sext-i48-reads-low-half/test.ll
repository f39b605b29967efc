; RUN: llc -mcpu=gfx1030 -global-isel < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_bfe_i32 v1, v0, 0, 16
; MISCOMPILED{LITERAL}: v_cmp_lt_i64_e32 vcc_lo, 0, v[0:1]
; MISCOMPILED{LITERAL}: v_cndmask_b32_e64 v0, 0, 1, vcc_lo
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i1 @f(i48 %a0) {
entry:
  %v0 = icmp slt i48 0, %a0
  ret i1 %v0
}
