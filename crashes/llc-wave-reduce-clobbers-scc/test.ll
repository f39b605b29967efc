; RUN: llc -mcpu=gfx906 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_load_dwordx4 s[0:3], s[8:9], 0x0
; MISCOMPILED{LITERAL}: s_load_dwordx2 s[4:5], s[8:9], 0x10
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[6:7], exec
; MISCOMPILED{LITERAL}: s_waitcnt lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s4, -1
; MISCOMPILED{LITERAL}: s_ff1_i32_b64 s8, s[6:7]
; MISCOMPILED{LITERAL}: v_readlane_b32 s9, v0, s8
; MISCOMPILED{LITERAL}: s_bitset0_b64 s[6:7], s8
; MISCOMPILED{LITERAL}: s_min_u32 s4, s4, s9
; MISCOMPILED{LITERAL}: s_cmp_lg_u64 s[6:7], 0
; MISCOMPILED{LITERAL}: s_cbranch_scc1 .LBB0_1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s4
; MISCOMPILED{LITERAL}: global_store_dword v1, v0, s[2:3]
; MISCOMPILED{LITERAL}: s_cselect_b32 s2, s5, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s2
; MISCOMPILED{LITERAL}: global_store_dword v1, v0, s[0:1]
; MISCOMPILED{LITERAL}: s_endpgm

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.wave.reduce.umin.i32(i32, i32 immarg)

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a0, ptr addrspace(1) %a1, i1 %a2, i32 %a3) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %v0, i32 0)
  store i32 %v1, ptr addrspace(1) %a1, align 16
  %v2 = select i1 %a2, i32 %a3, i32 0
  store i32 %v2, ptr addrspace(1) %a0, align 8
  ret void
}
