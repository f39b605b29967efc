; RUN: llc -mcpu=gfx900 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_load_dword s0, s[8:9], 0x8
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_barrier
; MISCOMPILED{LITERAL}: s_bitcmp0_b32 s0, 0
; MISCOMPILED{LITERAL}: s_cbranch_scc1 .LBB0_2
; MISCOMPILED{LITERAL}: s_load_dwordx2 s[0:1], s[8:9], 0x10
; MISCOMPILED{LITERAL}: s_load_dwordx2 s[2:3], s[8:9], 0x0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_load_dword s4, s[0:1], 0x0
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: global_store_short v0, v0, s[0:1]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, s4
; MISCOMPILED{LITERAL}: global_store_dword v0, v1, s[2:3]
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare void @llvm.amdgcn.s.barrier()

define amdgpu_kernel void @f(ptr addrspace(1) %a0, i1 %a1, ptr addrspace(1) %a2) {
entry:
  %v0 = load i32, ptr addrspace(1) %a2, align 16
  call void @llvm.amdgcn.s.barrier()
  br i1 %a1, label %b1, label %b2

b1:
  store half 0xH0000, ptr addrspace(1) %a2, align 8
  store i32 %v0, ptr addrspace(1) %a0, align 8
  ret void

b2:
  ret void
}
