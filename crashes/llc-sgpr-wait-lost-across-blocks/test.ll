; RUN: llc -mcpu=gfx1201 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: v_and_b32_e32 v1, 1, v0
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
; MISCOMPILED{LITERAL}: v_cmp_eq_u32_e64 s1, 1, v1
; MISCOMPILED{LITERAL}: s_xor_b32 s0, s1, -1
; MISCOMPILED{LITERAL}: s_and_saveexec_b32 s2, s0
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_7
; MISCOMPILED{LITERAL}: v_dual_mov_b32 v1, 0 :: v_dual_and_b32 v0, 0x3ff, v0
; MISCOMPILED{LITERAL}: s_mov_b32 s3, exec_lo
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_4) | instid1(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_lshlrev_b32_e32 v0, 7, v0
; MISCOMPILED{LITERAL}: global_load_b32 v0, v[0:1], off
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_ashrrev_i32_e32 v1, 31, v0
; MISCOMPILED{LITERAL}: v_add_co_u32 v0, vcc_lo, v0, 1
; MISCOMPILED{LITERAL}: v_add_co_ci_u32_e64 v1, null, 0, v1, vcc_lo
; MISCOMPILED{LITERAL}: s_delay_alu instid0(VALU_DEP_1)
; MISCOMPILED{LITERAL}: v_cmp_gt_i64_e32 vcc_lo, 0, v[0:1]
; MISCOMPILED{LITERAL}: v_cmpx_lt_i64_e32 -1, v[0:1]
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_6
; MISCOMPILED{LITERAL}: s_load_b32 s4, s[4:5], 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: s_bitcmp1_b32 s4, 8
; MISCOMPILED{LITERAL}: s_cselect_b32 s0, -1, 0
; MISCOMPILED{LITERAL}: s_bfe_u32 s5, s4, 0x10008
; MISCOMPILED{LITERAL}: s_delay_alu instid0(SALU_CYCLE_1)
; MISCOMPILED{LITERAL}: s_cmp_eq_u32 s5, 0
; MISCOMPILED{LITERAL}: s_cbranch_scc0 .LBB0_5
; MISCOMPILED{LITERAL}: s_bitcmp0_b32 s4, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s0, -1
; MISCOMPILED{LITERAL}: s_cbranch_scc0 .LBB0_5
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: global_store_b32 v[0:1], v2, off
; MISCOMPILED{LITERAL}: s_and_not1_b32 s4, vcc_lo, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s0, s0, exec_lo
; MISCOMPILED{LITERAL}: s_delay_alu instid0(SALU_CYCLE_1)
; MISCOMPILED{LITERAL}: s_or_b32 vcc_lo, s4, s0
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s3
; MISCOMPILED{LITERAL}: s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
; MISCOMPILED{LITERAL}: s_and_not1_b32 s0, s1, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s1, vcc_lo, exec_lo
; MISCOMPILED{LITERAL}: s_or_b32 s1, s0, s1
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s2
; MISCOMPILED{LITERAL}: s_and_saveexec_b32 s0, s1
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_9
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 4
; MISCOMPILED{LITERAL}: v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 0
; MISCOMPILED{LITERAL}: v_dual_mov_b32 v4, 0 :: v_dual_mov_b32 v3, 0
; MISCOMPILED{LITERAL}: s_clause 0x1
; MISCOMPILED{LITERAL}: global_store_b16 v[0:1], v4, off
; MISCOMPILED{LITERAL}: global_store_b32 v[2:3], v4, off
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(i1 %a0, i1 %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = trunc i32 %v0 to i1
  %v2 = getelementptr [32 x i32], ptr addrspace(1) null, i32 %v0
  %v3 = load i32, ptr addrspace(1) %v2, align 16
  %v4 = sext i32 %v3 to i48
  %v5 = add i48 1, %v4
  br i1 %v1, label %b5, label %b1

b1:
  %v6 = icmp slt i48 %v5, 0
  br i1 %v6, label %b5, label %b2

b2:
  br i1 %a1, label %b5, label %b3

b3:
  br i1 %a0, label %b5, label %b4

b4:
  store i32 0, ptr addrspace(1) null, align 8
  ret void

b5:
  store i48 0, ptr addrspace(1) null, align 8
  ret void
}
