; RUN: llc -mcpu=gfx900 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s4, 0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v5, s4
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v6, s4
; MISCOMPILED{LITERAL}: s_mov_b64 s[6:7], exec
; MISCOMPILED{LITERAL}: v_readfirstlane_b32 s8, v0
; MISCOMPILED{LITERAL}: v_readfirstlane_b32 s9, v1
; MISCOMPILED{LITERAL}: v_readfirstlane_b32 s10, v2
; MISCOMPILED{LITERAL}: v_readfirstlane_b32 s11, v3
; MISCOMPILED{LITERAL}: v_cmp_eq_u64_e32 vcc, s[8:9], v[0:1]
; MISCOMPILED{LITERAL}: v_cmp_eq_u64_e64 s[4:5], s[10:11], v[2:3]
; MISCOMPILED{LITERAL}: s_and_b64 s[4:5], vcc, s[4:5]
; MISCOMPILED{LITERAL}: s_and_saveexec_b64 s[4:5], s[4:5]
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: buffer_atomic_cmpswap v[5:6], v4, s[8:11], 0 offen glc
; MISCOMPILED{LITERAL}: s_xor_b64 exec, exec, s[4:5]
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_1
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[6:7]
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, v5
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define { i32, i1 } @f(ptr addrspace(7) %a0) {
entry:
  %v0 = cmpxchg weak ptr addrspace(7) %a0, i32 0, i32 0 syncscope("wavefront") release acquire, align 4
  ret { i32, i1 } %v0
}
