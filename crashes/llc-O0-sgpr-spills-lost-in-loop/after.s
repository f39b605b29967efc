	.amdgcn_target "amdgcn-amd-amdpal--gfx1201"
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	s_xor_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32 offset:8 ; 4-byte Folded Spill
	scratch_store_b32 off, v2, s32 offset:12 ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s3
                                        ; implicit-def: $vgpr2 : SGPR spill to VGPR lane
	v_writelane_b32 v2, s2, 0
	s_mov_b32 s2, s1
	v_readlane_b32 s1, v2, 0
                                        ; kill: def $sgpr2 killed $sgpr2 def $sgpr2_sgpr3
	s_mov_b32 s3, s1
	v_and_b32_e64 v0, 1, v0
	v_cmp_eq_u32_e64 s1, v0, 1
	s_wait_alu depctr_va_sdst(0)
	v_writelane_b32 v2, s1, 1
	s_and_b32 s0, 1, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s2, 2
	v_writelane_b32 v2, s3, 3
	s_cmp_eq_u32 s0, 1
	s_cselect_b32 s0, -1, 0
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 s1, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 4
	s_mov_b32 s1, -1
	s_wait_alu depctr_sa_sdst(0)
	s_xor_b32 s0, s0, s1
	s_mov_b32 s2, 0
	s_mov_b32 s1, 0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s2, 5
                                        ; implicit-def: $sgpr2
	v_writelane_b32 v2, s1, 6
	v_writelane_b32 v2, s0, 7
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_branch .LBB0_9
.LBB0_1:                                ; %Flow
                                        ;   in Loop: Header=BB0_10 Depth=2
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s1, v2, 8
	v_readlane_b32 s0, v2, 9
	s_wait_alu depctr_va_sdst(0)
	v_writelane_b32 v2, s0, 10
	s_mov_b32 s0, -1
	v_cndmask_b32_e64 v0, 0, 1, s1
	s_mov_b32 s1, 1
	s_wait_alu depctr_sa_sdst(0)
	v_cmp_ne_u32_e64 s1, v0, s1
	s_and_b32 vcc_lo, exec_lo, s1
	s_mov_b32 s1, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 11
	v_writelane_b32 v2, s0, 12
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_cbranch_vccnz .LBB0_11
; %bb.2:                                ; %b1
                                        ;   in Loop: Header=BB0_10 Depth=2
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s1, v2, 1
	s_mov_b32 s0, 0
	s_or_not1_b32 s1, s1, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 11
	v_writelane_b32 v2, s0, 12
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_branch .LBB0_11
.LBB0_3:                                ; %b2
                                        ;   in Loop: Header=BB0_9 Depth=1
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s1, v2, 13
	v_readlane_b32 s0, v2, 14
	s_mov_b32 s2, 0
	s_and_not1_b32 s0, s0, exec_lo
	s_and_b32 s1, s1, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s0, s0, s1
	s_xor_b32 s1, exec_lo, -1
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 15
	v_writelane_b32 v2, s0, 16
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_branch .LBB0_6
.LBB0_4:                                ; %b3
                                        ;   in Loop: Header=BB0_9 Depth=1
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s2, v2, 14
	s_mov_b32 s0, -1
	s_mov_b32 s1, 0
	s_and_b32 s2, s2, exec_lo
                                        ; implicit-def: $sgpr3
                                        ; implicit-def: $sgpr3
                                        ; implicit-def: $sgpr3
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s2, 17
                                        ; implicit-def: $sgpr2
                                        ; implicit-def: $sgpr2
	v_writelane_b32 v2, s1, 18
	v_writelane_b32 v2, s0, 19
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_branch .LBB0_10
.LBB0_5:                                ; %b4
                                        ;   in Loop: Header=BB0_10 Depth=2
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s2, v2, 20
	v_readlane_b32 s1, v2, 21
	s_mov_b32 s0, 0
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s2, s2, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s1, s1, s2
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 9
	v_writelane_b32 v2, s0, 8
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_branch .LBB0_1
.LBB0_6:                                ; %Flow5
                                        ;   in Loop: Header=BB0_9 Depth=1
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s5, v2, 22
	s_or_b32 exec_lo, exec_lo, s5
	v_readlane_b32 s4, v2, 23
	v_readlane_b32 s2, v2, 24
	v_readlane_b32 s1, v2, 25
	v_readlane_b32 s0, v2, 15
	v_readlane_b32 s3, v2, 16
	s_and_b32 s0, exec_lo, s0
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s0, s0, s1
	s_mov_b32 s1, -1
	s_and_not1_b32 s2, s2, exec_lo
	s_and_b32 s4, s4, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s2, s2, s4
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s2, 26
	s_mov_b32 s4, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s4, 27
	v_writelane_b32 v2, s3, 5
	v_writelane_b32 v2, s2, 28
	s_mov_b32 s2, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s2, 6
	v_writelane_b32 v2, s1, 7
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_and_not1_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB0_9
; %bb.7:                                ; %b5
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s0, v2, 27
	s_or_b32 exec_lo, exec_lo, s0
; %bb.8:                                ; %b5
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s0, v2, 26
	v_readlane_b32 s2, v2, 2
	v_readlane_b32 s3, v2, 3
	v_mov_b32_e32 v0, 0
	global_store_b32 v0, v0, s[2:3]
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v0, 0, 1, s0
	s_xor_saveexec_b32 s0, -1
	scratch_load_b32 v1, off, s32 offset:8  ; 4-byte Folded Reload
	scratch_load_b32 v2, off, s32 offset:12 ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s0
	s_wait_loadcnt 0x0
	s_setpc_b64 s[30:31]
.LBB0_9:                                ; %irr.guard
                                        ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_10 Depth 2
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s2, v2, 4
	v_readlane_b32 s3, v2, 7
	v_readlane_b32 s0, v2, 5
	v_readlane_b32 s1, v2, 28
	v_readlane_b32 s4, v2, 6
	s_wait_alu depctr_va_sdst(0)
	v_writelane_b32 v2, s4, 25
	v_writelane_b32 v2, s1, 24
	v_writelane_b32 v2, s0, 14
	s_mov_b32 s0, 0
	s_mov_b32 s1, 0
	s_and_b32 vcc_lo, exec_lo, s3
                                        ; implicit-def: $sgpr3
                                        ; implicit-def: $sgpr3
                                        ; implicit-def: $sgpr3
                                        ; implicit-def: $sgpr3
	v_writelane_b32 v2, s2, 29
                                        ; implicit-def: $sgpr2
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 18
	v_writelane_b32 v2, s0, 19
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_cbranch_vccnz .LBB0_4
.LBB0_10:                               ; %irr.guard1
                                        ;   Parent Loop BB0_9 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s3, v2, 19
	v_readlane_b32 s0, v2, 30
	v_readlane_b32 s4, v2, 31
                                        ; implicit-def: $vgpr1 : SGPR spill to VGPR lane
	v_readlane_b32 s5, v1, 0
	v_readlane_b32 s6, v2, 17
	v_readlane_b32 s2, v2, 29
	v_readlane_b32 s1, v1, 1
	v_readlane_b32 s7, v2, 18
	s_wait_alu depctr_va_sdst(0)
	v_writelane_b32 v1, s7, 2
	v_writelane_b32 v2, s6, 20
	v_writelane_b32 v1, s5, 3
	v_writelane_b32 v1, s4, 4
	v_writelane_b32 v1, s0, 5
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v1, s32 offset:4 ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_mov_b32 s0, -1
	s_and_b32 vcc_lo, exec_lo, s3
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s2, s2, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s1, s1, s2
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 21
	v_writelane_b32 v2, s1, 9
	v_writelane_b32 v2, s0, 8
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_cbranch_vccnz .LBB0_5
	s_branch .LBB0_1
.LBB0_11:                               ; %Flow4
                                        ;   in Loop: Header=BB0_10 Depth=2
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v1, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32 offset:4  ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x1
	v_readlane_b32 s2, v1, 10
	v_readlane_b32 s7, v1, 20
	s_wait_loadcnt 0x0
	v_readlane_b32 s6, v2, 5
	v_readlane_b32 s5, v2, 4
	v_readlane_b32 s4, v2, 3
	v_readlane_b32 s3, v2, 2
	v_readlane_b32 s8, v1, 12
	v_readlane_b32 s0, v1, 11
	s_mov_b32 s1, -1
	s_wait_alu depctr_sa_sdst(0)
	s_xor_b32 s8, s8, s1
	s_and_b32 s0, exec_lo, s0
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s0, s0, s3
	s_mov_b32 s3, 0
	s_and_not1_b32 s3, s7, exec_lo
	s_and_not1_b32 s4, s4, exec_lo
	s_and_b32 s8, s8, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s4, s4, s8
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s4, 6
	s_and_not1_b32 s5, s5, exec_lo
	s_and_b32 s8, s2, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s5, s5, s8
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v1, s5, 13
	s_and_not1_b32 s6, s6, exec_lo
	s_and_b32 s7, s7, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 s6, s6, s7
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v1, s6, 23
	v_writelane_b32 v1, s6, 30
	v_writelane_b32 v1, s5, 31
	v_writelane_b32 v2, s4, 0
	v_writelane_b32 v1, s3, 17
	s_mov_b32 s3, s2
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v1, s3, 29
	v_writelane_b32 v2, s2, 1
	s_mov_b32 s2, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v1, s2, 18
	v_writelane_b32 v1, s1, 19
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_mov_b32 s1, s0
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 7
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32 offset:4 ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_and_not1_b32 exec_lo, exec_lo, s0
	s_cbranch_execnz .LBB0_10
; %bb.12:                               ; %loop.exit.guard
                                        ;   in Loop: Header=BB0_9 Depth=1
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32 offset:4  ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s0, v2, 7
	s_or_b32 exec_lo, exec_lo, s0
; %bb.13:                               ; %loop.exit.guard
                                        ;   in Loop: Header=BB0_9 Depth=1
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v1, off, s32 offset:4  ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_or_saveexec_b32 s10, -1
	scratch_load_b32 v2, off, s32           ; 4-byte Folded Reload
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_wait_loadcnt 0x0
	v_readlane_b32 s1, v2, 14
	v_readlane_b32 s0, v1, 6
	s_mov_b32 s2, -1
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s2, 15
	s_wait_alu depctr_va_sdst(0)
	v_writelane_b32 v2, s1, 16
	s_mov_b32 s1, exec_lo
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 s0, s1, s0
	s_wait_alu depctr_sa_sdst(0)
	s_xor_b32 s1, s0, s1
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v2, s1, 22
	s_or_saveexec_b32 s10, -1
	scratch_store_b32 off, v2, s32          ; 4-byte Folded Spill
	s_wait_alu depctr_sa_sdst(0)
	s_mov_b32 exec_lo, s10
	s_mov_b32 exec_lo, s0
	s_cbranch_execz .LBB0_6
	s_branch .LBB0_3
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 3
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 33
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 20
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 2176
; TotalNumSgprs: 35
; NumVgprs: 3
; ScratchSize: 20
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 3
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx1201"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:      {}
...
	.end_amdgpu_pal_metadata
