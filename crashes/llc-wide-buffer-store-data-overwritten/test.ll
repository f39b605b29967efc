; RUN: llc -mcpu=gfx942 -O0 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s4, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s5, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s6, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s7, s0
; MISCOMPILED{LITERAL}: v_mov_b64_e32 v[0:1], s[4:5]
; MISCOMPILED{LITERAL}: v_mov_b64_e32 v[2:3], s[6:7]
; MISCOMPILED{LITERAL}: buffer_store_dwordx4 v[0:3], off, s[4:7], s0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v2, s0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, v0
; MISCOMPILED{LITERAL}: v_mov_b64_e32 v[0:1], 0
; MISCOMPILED{LITERAL}: global_store_dwordx2 v[0:1], v[2:3], off
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg)

define void @f() {
entry:
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> zeroinitializer, ptr addrspace(8) null, i32 0, i32 0, i32 0)
  store <2 x i32> zeroinitializer, ptr addrspace(1) null, align 4
  ret void
}
