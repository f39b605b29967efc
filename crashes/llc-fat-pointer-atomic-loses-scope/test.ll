; RUN: llc -mcpu=gfx950 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s1, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s2, s0
; MISCOMPILED{LITERAL}: s_mov_b32 s3, s0
; MISCOMPILED{LITERAL}: buffer_load_dword v1, off, s[0:3], 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[4:5], 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s0
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b64_e32 v[2:3], v[0:1]
; MISCOMPILED{LITERAL}: buffer_atomic_cmpswap v[2:3], off, s[0:3], 0 sc0
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: v_cmp_eq_u32_e32 vcc, v2, v1
; MISCOMPILED{LITERAL}: s_or_b64 s[4:5], vcc, s[4:5]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, v2
; MISCOMPILED{LITERAL}: s_andn2_b64 exec, exec, s[4:5]
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_1
; MISCOMPILED{LITERAL}: s_or_b64 exec, exec, s[4:5]
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @f() {
entry:
  %v0 = atomicrmw umin ptr addrspace(7) null, i32 0 syncscope("one-as") monotonic, align 4
  ret void
}
