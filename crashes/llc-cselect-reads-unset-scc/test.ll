; RUN: llc -mcpu=gfx906 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0x7fff
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, 0
; MISCOMPILED{LITERAL}: v_cmp_gt_i64_e32 vcc, s[16:17], v[0:1]
; MISCOMPILED{LITERAL}: s_cselect_b32 s5, s17, 0
; MISCOMPILED{LITERAL}: s_cselect_b32 s4, s16, 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[6:7], s[4:5]
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_2
; MISCOMPILED{LITERAL}: s_mov_b64 s[6:7], 0
; MISCOMPILED{LITERAL}: s_add_u32 s4, s6, s4
; MISCOMPILED{LITERAL}: s_addc_u32 s5, s7, s5
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s4
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s5
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 inreg %a0) {
entry:
  %v0 = icmp slt i64 %a0, 32768
  %v1 = select i1 %v0, i64 0, i64 %a0
  br i1 %v0, label %b1, label %b2

b1:
  br label %b2

b2:
  %v2 = phi i64 [ %v1, %entry ], [ 0, %b1 ]
  %v3 = add i64 %v2, %v1
  ret i64 %v3
}
