; RUN: llc -mcpu=gfx1030 -global-isel -global-isel-abort=2 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s4, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s6, 1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s4
; MISCOMPILED{LITERAL}: v_cmp_ge_u32_e32 vcc_lo, v1, v0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s6
; MISCOMPILED{LITERAL}: s_mov_b32 s5, exec_lo
; MISCOMPILED{LITERAL}: s_or_b32 s4, vcc_lo, s4
; MISCOMPILED{LITERAL}: s_andn2_b32 exec_lo, exec_lo, s4
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_1
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s4
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s5
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.ballot.i32(i1)

define i32 @vote(i32 %a0) {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ 1, %b1 ]
  %v1 = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  %v2 = icmp ult i32 %v0, %a0
  br i1 %v2, label %b1, label %b2

b2:
  ret i32 %v1
}
