; RUN: llc -mcpu=gfx90a < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_load_dword s0, s[8:9], 0x8
; MISCOMPILED{LITERAL}: v_and_b32_e32 v0, 0x3ff, v0
; MISCOMPILED{LITERAL}: v_cmp_ne_u16_e32 vcc, 0, v0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_cmp_gt_i32 s0, -1
; MISCOMPILED{LITERAL}: s_cselect_b64 s[0:1], -1, 0
; MISCOMPILED{LITERAL}: s_xor_b64 vcc, s[0:1], vcc
; MISCOMPILED{LITERAL}: s_cbranch_vccz .LBB0_2
; MISCOMPILED{LITERAL}: s_endpgm
; MISCOMPILED{LITERAL}: s_load_dwordx2 s[0:1], s[8:9], 0x0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: global_store_dword v0, v0, s[0:1]
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @f(ptr addrspace(1) %a0, i32 %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = icmp slt i32 %a1, 0
  %v2 = xor i1 %v1, true
  %v3 = trunc i32 %v0 to i16
  %v4 = icmp ugt i16 %v3, 0
  %v5 = xor i1 %v2, %v4
  %v6 = call i64 @llvm.amdgcn.ballot.i64(i1 %v5)
  %v7 = icmp ne i64 %v6, 0
  br i1 %v7, label %b2, label %b1

b1:
  store i32 0, ptr addrspace(1) %a0, align 8
  ret void

b2:
  ret void
}
