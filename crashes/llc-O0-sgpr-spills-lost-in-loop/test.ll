; RUN: llc -mcpu=gfx1201 -O0 < %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: s_wait_loadcnt_dscnt 0x0
; MISCOMPILED{LITERAL}: s_wait_expcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_samplecnt 0x0
; MISCOMPILED{LITERAL}: s_wait_bvhcnt 0x0
; MISCOMPILED{LITERAL}: s_wait_kmcnt 0x0
; MISCOMPILED{LITERAL}: s_xor_saveexec_b32 s3, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v1, s32 offset:8
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32 offset:12
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s3
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s2, s1
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s3, s1
; MISCOMPILED{LITERAL}: v_and_b32_e64 v0, 1, v0
; MISCOMPILED{LITERAL}: v_cmp_eq_u32_e64 s1, v0, 1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 1
; MISCOMPILED{LITERAL}: s_and_b32 s0, 1, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 2
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s3, 3
; MISCOMPILED{LITERAL}: s_cmp_eq_u32 s0, 1
; MISCOMPILED{LITERAL}: s_cselect_b32 s0, -1, 0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 s1, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 4
; MISCOMPILED{LITERAL}: s_mov_b32 s1, -1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_xor_b32 s0, s0, s1
; MISCOMPILED{LITERAL}: s_mov_b32 s2, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s1, 0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 5
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 6
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 7
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_branch .LBB0_9
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 8
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 9
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 10
; MISCOMPILED{LITERAL}: s_mov_b32 s0, -1
; MISCOMPILED{LITERAL}: v_cndmask_b32_e64 v0, 0, 1, s1
; MISCOMPILED{LITERAL}: s_mov_b32 s1, 1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_cmp_ne_u32_e64 s1, v0, s1
; MISCOMPILED{LITERAL}: s_and_b32 vcc_lo, exec_lo, s1
; MISCOMPILED{LITERAL}: s_mov_b32 s1, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 11
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 12
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_11
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 1
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_or_not1_b32 s1, s1, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 11
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 12
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_branch .LBB0_11
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 13
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 14
; MISCOMPILED{LITERAL}: s_mov_b32 s2, 0
; MISCOMPILED{LITERAL}: s_and_not1_b32 s0, s0, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s1, s1, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s0, s0, s1
; MISCOMPILED{LITERAL}: s_xor_b32 s1, exec_lo, -1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 15
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 16
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_branch .LBB0_6
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v2, 14
; MISCOMPILED{LITERAL}: s_mov_b32 s0, -1
; MISCOMPILED{LITERAL}: s_mov_b32 s1, 0
; MISCOMPILED{LITERAL}: s_and_b32 s2, s2, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 17
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 18
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 19
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_branch .LBB0_10
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v2, 20
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 21
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_and_not1_b32 s1, s1, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s2, s2, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s1, s1, s2
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 9
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 8
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_branch .LBB0_1
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v2, 22
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s5
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v2, 23
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v2, 24
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 25
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 15
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v2, 16
; MISCOMPILED{LITERAL}: s_and_b32 s0, exec_lo, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s0, s0, s1
; MISCOMPILED{LITERAL}: s_mov_b32 s1, -1
; MISCOMPILED{LITERAL}: s_and_not1_b32 s2, s2, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s4, s4, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s2, s2, s4
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 26
; MISCOMPILED{LITERAL}: s_mov_b32 s4, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s4, 27
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s3, 5
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 28
; MISCOMPILED{LITERAL}: s_mov_b32 s2, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 6
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 7
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_and_not1_b32 exec_lo, exec_lo, s0
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_9
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 27
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s0
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 26
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v2, 2
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v2, 3
; MISCOMPILED{LITERAL}: v_mov_b32_e32 v0, 0
; MISCOMPILED{LITERAL}: global_store_b32 v0, v0, s[2:3]
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_sdst(0)
; MISCOMPILED{LITERAL}: v_cndmask_b32_e64 v0, 0, 1, s0
; MISCOMPILED{LITERAL}: s_xor_saveexec_b32 s0, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v1, off, s32 offset:8
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32 offset:12
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s0
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: s_setpc_b64 s[30:31]
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v2, 4
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v2, 7
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 5
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 28
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v2, 6
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s4, 25
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 24
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 14
; MISCOMPILED{LITERAL}: s_mov_b32 s0, 0
; MISCOMPILED{LITERAL}: s_mov_b32 s1, 0
; MISCOMPILED{LITERAL}: s_and_b32 vcc_lo, exec_lo, s3
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 29
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 18
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 19
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_4
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v2, 19
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 30
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v2, 31
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v1, 0
; MISCOMPILED{LITERAL}: v_readlane_b32 s6, v2, 17
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v2, 29
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v1, 1
; MISCOMPILED{LITERAL}: v_readlane_b32 s7, v2, 18
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s7, 2
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s6, 20
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s5, 3
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s4, 4
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s0, 5
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v1, s32 offset:4
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_mov_b32 s0, -1
; MISCOMPILED{LITERAL}: s_and_b32 vcc_lo, exec_lo, s3
; MISCOMPILED{LITERAL}: s_and_not1_b32 s1, s1, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s2, s2, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s1, s1, s2
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 21
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 9
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s0, 8
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_cbranch_vccnz .LBB0_5
; MISCOMPILED{LITERAL}: s_branch .LBB0_1
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v1, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32 offset:4
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x1
; MISCOMPILED{LITERAL}: v_readlane_b32 s2, v1, 10
; MISCOMPILED{LITERAL}: v_readlane_b32 s7, v1, 20
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s6, v2, 5
; MISCOMPILED{LITERAL}: v_readlane_b32 s5, v2, 4
; MISCOMPILED{LITERAL}: v_readlane_b32 s4, v2, 3
; MISCOMPILED{LITERAL}: v_readlane_b32 s3, v2, 2
; MISCOMPILED{LITERAL}: v_readlane_b32 s8, v1, 12
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v1, 11
; MISCOMPILED{LITERAL}: s_mov_b32 s1, -1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_xor_b32 s8, s8, s1
; MISCOMPILED{LITERAL}: s_and_b32 s0, exec_lo, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s0, s0, s3
; MISCOMPILED{LITERAL}: s_mov_b32 s3, 0
; MISCOMPILED{LITERAL}: s_and_not1_b32 s3, s7, exec_lo
; MISCOMPILED{LITERAL}: s_and_not1_b32 s4, s4, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s8, s8, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s4, s4, s8
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s4, 6
; MISCOMPILED{LITERAL}: s_and_not1_b32 s5, s5, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s8, s2, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s5, s5, s8
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s5, 13
; MISCOMPILED{LITERAL}: s_and_not1_b32 s6, s6, exec_lo
; MISCOMPILED{LITERAL}: s_and_b32 s7, s7, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_or_b32 s6, s6, s7
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s6, 23
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s6, 30
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s5, 31
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s4, 0
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s3, 17
; MISCOMPILED{LITERAL}: s_mov_b32 s3, s2
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s3, 29
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 1
; MISCOMPILED{LITERAL}: s_mov_b32 s2, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s2, 18
; MISCOMPILED{LITERAL}: v_writelane_b32 v1, s1, 19
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v1, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_mov_b32 s1, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 7
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32 offset:4
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_and_not1_b32 exec_lo, exec_lo, s0
; MISCOMPILED{LITERAL}: s_cbranch_execnz .LBB0_10
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32 offset:4
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v2, 7
; MISCOMPILED{LITERAL}: s_or_b32 exec_lo, exec_lo, s0
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v1, off, s32 offset:4
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_load_b32 v2, off, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_wait_loadcnt 0x0
; MISCOMPILED{LITERAL}: v_readlane_b32 s1, v2, 14
; MISCOMPILED{LITERAL}: v_readlane_b32 s0, v1, 6
; MISCOMPILED{LITERAL}: s_mov_b32 s2, -1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s2, 15
; MISCOMPILED{LITERAL}: s_wait_alu depctr_va_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 16
; MISCOMPILED{LITERAL}: s_mov_b32 s1, exec_lo
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_and_b32 s0, s1, s0
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_xor_b32 s1, s0, s1
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: v_writelane_b32 v2, s1, 22
; MISCOMPILED{LITERAL}: s_or_saveexec_b32 s10, -1
; MISCOMPILED{LITERAL}: scratch_store_b32 off, v2, s32
; MISCOMPILED{LITERAL}: s_wait_alu depctr_sa_sdst(0)
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s10
; MISCOMPILED{LITERAL}: s_mov_b32 exec_lo, s0
; MISCOMPILED{LITERAL}: s_cbranch_execz .LBB0_6
; MISCOMPILED{LITERAL}: s_branch .LBB0_3

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i32:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdpal"

define i1 @f(i1 %a0, i1 inreg %a1, ptr addrspace(1) inreg %a2) {
entry:
  br i1 %a1, label %b1, label %b3

b1:
  %v0 = phi i1 [ %v2, %b4 ], [ %a1, %entry ]
  br i1 %a0, label %b2, label %b4

b2:
  br label %b3

b3:
  %v1 = phi i1 [ false, %entry ], [ %v0, %b2 ]
  br label %b4

b4:
  %v2 = phi i1 [ false, %b1 ], [ %v1, %b3 ]
  br i1 true, label %b5, label %b1

b5:
  store i32 0, ptr addrspace(1) %a2, align 8
  ret i1 %v2
}
