; RUN: llc -mcpu=gfx908 -O0 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_xor_saveexec_b64 s[4:5], -1
; MISCOMPILED{LITERAL}: buffer_store_dword v2, off, s[0:3], s32
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[4:5]
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a0, v0
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a1, v0
; MISCOMPILED{LITERAL}: s_nop 2
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a1
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a2, v0
; MISCOMPILED{LITERAL}: s_mov_b64 s[4:5], -1
; MISCOMPILED{LITERAL}: s_and_b64 vcc, exec, s[4:5]
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s4, 0
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s5, 1
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[8:9], -1
; MISCOMPILED{LITERAL}: s_nop 0
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a3, v2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[8:9]
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_3
; MISCOMPILED{LITERAL}: s_branch .LBB0_4
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[8:9], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v2, a3
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[8:9]
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v2, 0
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v2, 1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a2
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v1, a0
; MISCOMPILED{LITERAL}: s_and_b64 vcc, exec, s[4:5]
; MISCOMPILED{LITERAL}: s_nop 0
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a1, v1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a4, v0
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_5
; MISCOMPILED{LITERAL}: s_branch .LBB0_1
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[8:9], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v2, a3
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[8:9]
; MISCOMPILED{LITERAL}: s_mov_b64 s[4:5], 0
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s4, 0
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s5, 1
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[8:9], -1
; MISCOMPILED{LITERAL}: s_nop 0
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a3, v2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[8:9]
; MISCOMPILED{LITERAL}: s_branch .LBB0_3
; MISCOMPILED{LITERAL}: s_nop 0
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a4
; MISCOMPILED{LITERAL}: s_xor_saveexec_b64 s[4:5], -1
; MISCOMPILED{LITERAL}: buffer_load_dword v2, off, s[0:3], s32
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[4:5]
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a0) {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ %a0, %b3 ], [ 0, %entry ]
  br i1 false, label %b2, label %b4

b2:
  br label %b3

b3:
  br label %b1

b4:
  ret i32 %v0
}
