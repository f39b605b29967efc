; RUN: llc -mcpu=gfx906 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_load_dword s2, s[8:9], 0x8
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, 0
; MISCOMPILED{LITERAL}: v_cmp_eq_u32_e32 vcc, 0, v0
; MISCOMPILED{LITERAL}: s_and_saveexec_b64 s[0:1], vcc
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_2
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s2
; MISCOMPILED{LITERAL}: s_or_b64 exec, exec, s[0:1]
; MISCOMPILED{LITERAL}: s_and_b32 s0, 4, 4
; MISCOMPILED{LITERAL}: s_cmp_gt_u32 s0, 1
; MISCOMPILED{LITERAL}: s_cbranch_scc1 .LBB0_4
; MISCOMPILED{LITERAL}: s_load_dwordx2 s[0:1], s[8:9], 0x0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: global_store_dword v0, v1, s[0:1]
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a0, i32 %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = freeze i32 %a1
  %v2 = icmp eq i32 %v0, 0
  br i1 %v2, label %b1, label %b2

b1:
  br label %b2

b2:
  %v3 = phi i32 [ 0, %entry ], [ %v1, %b1 ]
  %v4 = and i32 %a1, %v1
  %v5 = and i32 %v4, 4
  %v6 = icmp ugt i32 %v5, 1
  br i1 %v6, label %b3, label %b4

b3:
  ret void

b4:
  store i32 %v3, ptr addrspace(1) %a0, align 8
  ret void
}
