; RUN: llc -mcpu=gfx950 -O0 -global-isel < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; MISCOMPILED{LITERAL}: s_xor_saveexec_b64 s[0:1], -1
; MISCOMPILED{LITERAL}: scratch_store_dword off, v5, s32
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[0:1]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v3, v1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, v3
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a0, v1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a1, v0
; MISCOMPILED{LITERAL}: v_and_b32_e32 v0, 1, v2
; MISCOMPILED{LITERAL}: v_cmp_ne_u32_e64 s[0:1], 0, v0
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s0, 0
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s1, 1
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[2:3], 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[4:5], 0
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s4, 2
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s5, 3
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s2, 4
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s3, 5
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a2, v5
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s0
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a3, v0
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v5, a2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v5, 0
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v5, 1
; MISCOMPILED{LITERAL}: v_readlane_b32 s8, v5, 6
; MISCOMPILED{LITERAL}: v_readlane_b32 s9, v5, 7
; MISCOMPILED{LITERAL}: v_readlane_b32 s6, v5, 8
; MISCOMPILED{LITERAL}: v_readlane_b32 s7, v5, 9
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v5, 10
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v5, 11
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v5, 2
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v5, 3
; MISCOMPILED{LITERAL}: v_readlane_b32 s10, v5, 12
; MISCOMPILED{LITERAL}: v_readlane_b32 s11, v5, 13
; MISCOMPILED{LITERAL}: v_readlane_b32 s12, v5, 4
; MISCOMPILED{LITERAL}: v_readlane_b32 s13, v5, 5
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a3
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s12, 14
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s13, 15
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s10, 16
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s11, 17
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s8, 18
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s9, 19
; MISCOMPILED{LITERAL}: s_mov_b64 s[8:9], -1
; MISCOMPILED{LITERAL}: s_andn2_b64 s[4:5], s[4:5], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[10:11], exec, s[0:1]
; MISCOMPILED{LITERAL}: s_or_b64 s[4:5], s[4:5], s[10:11]
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s4, 20
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s5, 21
; MISCOMPILED{LITERAL}: s_andn2_b64 s[6:7], s[6:7], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[8:9], exec, s[8:9]
; MISCOMPILED{LITERAL}: s_or_b64 s[6:7], s[6:7], s[8:9]
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s6, 22
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s7, 23
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s6, 24
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s7, 25
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s4, 26
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s5, 27
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s0, 28
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s1, 29
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a4, v0
; MISCOMPILED{LITERAL}: s_mov_b64 s[0:1], exec
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s0, 30
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s1, 31
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a2, v5
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: s_and_b64 s[0:1], s[0:1], s[2:3]
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[0:1]
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_3
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v5, a2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v5, 22
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v5, 23
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v5, 20
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v5, 21
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[6:7], 0
; MISCOMPILED{LITERAL}: s_mov_b64 s[8:9], 0
; MISCOMPILED{LITERAL}: s_andn2_b64 s[2:3], s[2:3], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[8:9], exec, s[8:9]
; MISCOMPILED{LITERAL}: s_or_b64 s[2:3], s[2:3], s[8:9]
; MISCOMPILED{LITERAL}: s_andn2_b64 s[4:5], s[4:5], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[6:7], exec, s[6:7]
; MISCOMPILED{LITERAL}: s_or_b64 s[4:5], s[4:5], s[6:7]
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s4, 24
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s5, 25
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s2, 26
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s3, 27
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a2, v5
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, s0
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a4, v0
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v5, a2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v5, 30
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v5, 31
; MISCOMPILED{LITERAL}: s_or_b64 exec, exec, s[0:1]
; MISCOMPILED{LITERAL}: v_readlane_b32 s10, v5, 18
; MISCOMPILED{LITERAL}: v_readlane_b32 s11, v5, 19
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v5, 16
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v5, 17
; MISCOMPILED{LITERAL}: v_readlane_b32 s12, v5, 14
; MISCOMPILED{LITERAL}: v_readlane_b32 s13, v5, 15
; MISCOMPILED{LITERAL}: v_readlane_b32 s8, v5, 24
; MISCOMPILED{LITERAL}: v_readlane_b32 s9, v5, 25
; MISCOMPILED{LITERAL}: v_readlane_b32 s6, v5, 26
; MISCOMPILED{LITERAL}: v_readlane_b32 s7, v5, 27
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v5, 28
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v5, 29
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a4
; MISCOMPILED{LITERAL}: s_mov_b64 s[0:1], s[8:9]
; MISCOMPILED{LITERAL}: s_and_b64 s[0:1], exec, s[0:1]
; MISCOMPILED{LITERAL}: s_or_b64 s[0:1], s[0:1], s[12:13]
; MISCOMPILED{LITERAL}: s_andn2_b64 s[2:3], s[2:3], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[12:13], exec, s[6:7]
; MISCOMPILED{LITERAL}: s_or_b64 s[2:3], s[2:3], s[12:13]
; MISCOMPILED{LITERAL}: s_andn2_b64 s[4:5], s[4:5], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[12:13], exec, s[6:7]
; MISCOMPILED{LITERAL}: s_or_b64 s[4:5], s[4:5], s[12:13]
; MISCOMPILED{LITERAL}: s_andn2_b64 s[10:11], s[10:11], exec
; MISCOMPILED{LITERAL}: s_and_b64 s[12:13], exec, s[2:3]
; MISCOMPILED{LITERAL}: s_or_b64 s[10:11], s[10:11], s[12:13]
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s10, 32
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s11, 33
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s10, 6
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s11, 7
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s8, 8
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s9, 9
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s6, 10
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s7, 11
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s4, 2
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s5, 3
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s2, 12
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s3, 13
; MISCOMPILED{LITERAL}: s_mov_b64 s[2:3], s[0:1]
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s2, 4
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s3, 5
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v1, v0
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a3, v1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a5, v0
; MISCOMPILED{LITERAL}: s_mov_b64 s[2:3], s[0:1]
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s2, 34
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s3, 35
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a2, v5
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: s_andn2_b64 exec, exec, s[0:1]
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_1
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v5, a2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v5, 34
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v5, 35
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v5, 32
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v5, 33
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v0, a5
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a6, v0
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s2, 36
; MISCOMPILED{LITERAL}: s_nop 1
; MISCOMPILED{LITERAL}: v_writelane_b32 v5, s3, 37
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_write_b32 a2, v5
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: s_or_b64 exec, exec, s[0:1]
; MISCOMPILED{LITERAL}: s_or_saveexec_b64 s[16:17], -1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v5, a2
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[16:17]
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v5, 36
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v5, 37
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v3, a0
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v2, a1
; MISCOMPILED{LITERAL}: v_accvgpr_read_b32 v1, a6
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v4, -1
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: v_cndmask_b32_e64 v0, v0, v4, s[0:1]
; MISCOMPILED{LITERAL}: global_store_dword v[2:3], v1, off
; MISCOMPILED{LITERAL}: s_xor_saveexec_b64 s[0:1], -1
; MISCOMPILED{LITERAL}: scratch_load_dword v5, off, s32
; MISCOMPILED{LITERAL}: s_mov_b64 exec, s[0:1]
; MISCOMPILED{LITERAL}: s_waitcnt vmcnt(0)
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %a0, i1 %a1) {
entry:
  br label %b1

b1:
  %v0 = phi i1 [ false, %entry ], [ false, %b2 ]
  %v1 = phi i32 [ 0, %entry ], [ 0, %b2 ]
  br i1 %a1, label %b2, label %b3

b2:
  br label %b1

b3:
  %v2 = phi i1 [ %v0, %b1 ]
  %v3 = phi i32 [ %v1, %b1 ]
  %v4 = sext i1 %v2 to i32
  store i32 %v3, ptr addrspace(1) %a0, align 8
  ret i32 %v4
}
