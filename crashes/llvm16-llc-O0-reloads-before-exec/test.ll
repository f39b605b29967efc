; RUN: llc -mcpu=gfx1030 -O0 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_waitcnt_vscnt null, 0x0
; MISCOMPILED{LITERAL}: s_xor_saveexec_b32 s4, -1
; MISCOMPILED{LITERAL}: buffer_store_dword v4, off, s[0:3], s32 offset:12
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s4
; MISCOMPILED{LITERAL}: buffer_store_dword v3, off, s[0:3], s32 offset:8
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, v1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, v3
; MISCOMPILED{LITERAL}: v_and_b32_e64 v2, 1, v2
; MISCOMPILED{LITERAL}: v_cmp_eq_u32_e64 s4, v2, 1
; MISCOMPILED{LITERAL}: buffer_store_dword v0, off, s[0:3], s32
; MISCOMPILED{LITERAL}: buffer_store_dword v1, off, s[0:3], s32 offset:4
; MISCOMPILED{LITERAL}: s_mov_b32 s5, -1
; MISCOMPILED{LITERAL}: s_xor_b32 s5, s4, s5
; MISCOMPILED{LITERAL}: s_mov_b32 s4, exec_lo
; MISCOMPILED{LITERAL}: v_writelane_b32 v4, s4, 0
; MISCOMPILED{LITERAL}: s_and_b32 s4, s4, s5
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s4
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_2
; MISCOMPILED{LITERAL}: buffer_load_dword v0, off, s[0:3], s32
; MISCOMPILED{LITERAL}: buffer_load_dword v1, off, s[0:3], s32 offset:4
; MISCOMPILED{LITERAL}: buffer_load_dword v2, off, s[0:3], s32 offset:8
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v4, 0
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s4
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: global_store_dword v[0:1], v2, off
; MISCOMPILED{LITERAL}: s_xor_saveexec_b32 s4, -1
; MISCOMPILED{LITERAL}: buffer_load_dword v4, off, s[0:3], s32 offset:12
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s4
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: s_waitcnt_vscnt null, 0x0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %a0, i1 %a1, i32 %a2) {
entry:
  br i1 %a1, label %b2, label %b1

b1:
  br label %b2

b2:
  store i32 %a2, ptr addrspace(1) %a0, align 8
  ret void
}
