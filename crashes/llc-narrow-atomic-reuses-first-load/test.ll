; RUN: llc -mcpu=gfx908 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: global_load_dword v3, v[0:1], off
; MISCOMPILED{LITERAL}: v_and_b32_e32 v2, 0xff, v31
; MISCOMPILED{LITERAL}: s_mov_b64 s[4:5], 0
; MISCOMPILED{LITERAL}: s_movk_i32 s6, 0xff00
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: v_min_i16_sdwa v2, sext(v3), sext(v2) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:BYTE_0
; MISCOMPILED{LITERAL}: v_and_b32_e32 v4, 0xff, v2
; MISCOMPILED{LITERAL}: v_and_or_b32 v2, v3, s6, v4
; MISCOMPILED{LITERAL}: global_atomic_cmpswap v2, v[0:1], v[2:3], off glc
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: v_cmp_eq_u32_e32 vcc, v2, v3
; MISCOMPILED{LITERAL}: s_or_b64 s[4:5], vcc, s[4:5]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, v2
; MISCOMPILED{LITERAL}: s_andn2_b64 exec, exec, s[4:5]
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_1
; MISCOMPILED{LITERAL}: s_or_b64 exec, exec, s[4:5]
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define void @f(ptr addrspace(1) align 16 %a0) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = trunc i32 %v0 to i8
  %v2 = atomicrmw min ptr addrspace(1) %a0, i8 %v1 syncscope("workgroup") release, align 1
  ret void
}
