; RUN: llc -mcpu=gfx1201 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_wait_loadcnt_dscnt 0x0
; MISCOMPILED{LITERAL}: s_wait_expcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_samplecnt 0x0
; MISCOMPILED{LITERAL}: s_wait_bvhcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: v_perm_b32 v0, v0, v0, 0x7070605
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a0) {
entry:
  %v0 = and i32 %a0, -16777216
  %v1 = ashr i32 %a0, 8
  %v2 = or i32 %v0, %v1
  ret i32 %v2
}
