; RUN: llc -mcpu=gfx1201 -global-isel < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: v_and_b32_e32 v0, 0x3ff, v0
; MISCOMPILED{LITERAL}: s_mov_b32 s0, exec_lo
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_cmpx_ne_u32_e32 0, v0
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_3
; MISCOMPILED{LITERAL}: s_load_b64 s[0:1], s[4:5], 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: s_cmp_eq_u32 s1, s0
; MISCOMPILED{LITERAL}: s_cselect_b32 s0, 1, 0
; MISCOMPILED{LITERAL}: s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
; MISCOMPILED{LITERAL}: s_and_b32 s0, 1, s0
; MISCOMPILED{LITERAL}: v_cmp_ne_u32_e64 s0, 0, s0
; MISCOMPILED{LITERAL}: s_xor_b32 s0, s0, 1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_xor_b32 s0, s0, 1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_and_b32 s0, s0, 1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_cmp_lg_u32 s0, 0
; MISCOMPILED{LITERAL}: s_cbranch_scc1 .LBB0_3
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 0
; MISCOMPILED{LITERAL}: global_store_b32 v[0:1], v2, off
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(i32 %a0, i32 %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = icmp eq i32 %v0, 0
  br i1 %v1, label %b3, label %b1

b1:
  %v2 = icmp eq i32 %a1, %a0
  %v3 = freeze i1 %v2
  br i1 %v3, label %b3, label %b2

b2:
  store i32 0, ptr addrspace(1) null, align 1
  ret void

b3:
  ret void
}
