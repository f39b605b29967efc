; RUN: llc -mcpu=gfx900 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_bitcmp1_b32 s17, 0
; MISCOMPILED{LITERAL}: s_lshr_b32 s5, s32, 6
; MISCOMPILED{LITERAL}: s_cselect_b32 s4, s5, s16
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s4
; MISCOMPILED{LITERAL}: buffer_load_dword v0, v0, s[0:3], 0 offen
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(5) inreg %a0, i1 inreg %a1) {
entry:
  %v0 = alloca [2 x i64], align 16, addrspace(5)
  %v1 = load i32, ptr addrspace(5) %v0, align 4
  %v2 = load i32, ptr addrspace(5) %a0, align 4
  %v3 = select i1 %a1, i32 %v1, i32 %v2
  ret i32 %v3
}
