; RUN: llc -mcpu=gfx1201 -global-isel < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_wait_loadcnt_dscnt 0x0
; MISCOMPILED{LITERAL}: s_wait_expcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_samplecnt 0x0
; MISCOMPILED{LITERAL}: s_wait_bvhcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: v_and_b32_e32 v0, 1, v0
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_cmp_ne_u32_e32 vcc_lo, 0, v0
; MISCOMPILED{LITERAL}: s_xor_b32 s2, vcc_lo, -1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_and_saveexec_b32 s1, s2
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i1 %a0) {
entry:
  br i1 %a0, label %b1, label %b2

b1:
  ret i32 0

b2:
  ret i32 1
}
