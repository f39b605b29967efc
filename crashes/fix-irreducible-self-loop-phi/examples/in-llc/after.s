	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b32 s0, -1
	scratch_store_b32 off, v1, s32 offset:4 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s0
	s_mov_b32 s0, 0
                                        ; implicit-def: $vgpr1 : SGPR spill to VGPR lane
	v_writelane_b32 v1, s0, 0
	s_or_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s3
	s_branch .LBB0_7
.LBB0_1:                                ; %Flow1
                                        ;   in Loop: Header=BB0_7 Depth=1
	s_or_saveexec_b32 s3, -1
	scratch_load_b32 v1, off, s32           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s3
	s_waitcnt vmcnt(0)
	v_readlane_b32 s1, v1, 1
	s_mov_b32 s0, -1
	v_cndmask_b32_e64 v0, 0, 1, s1
	s_mov_b32 s1, 1
	v_cmp_ne_u32_e64 s1, v0, s1
	s_and_b32 vcc_lo, exec_lo, s1
	v_writelane_b32 v1, s0, 2
	s_or_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s3
	s_cbranch_vccnz .LBB0_4
.LBB0_2:                                ; %b1
                                        ;   Parent Loop BB0_7 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	s_mov_b32 s0, 0
	s_and_b32 vcc_lo, exec_lo, s0
	s_cbranch_vccnz .LBB0_6
	s_branch .LBB0_2
.LBB0_3:                                ; %b2
                                        ;   in Loop: Header=BB0_7 Depth=1
	s_or_saveexec_b32 s3, -1
	scratch_load_b32 v1, off, s32           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s3
	s_mov_b32 s0, 0
	s_waitcnt vmcnt(0)
	v_writelane_b32 v1, s0, 1
	s_or_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s3
	s_branch .LBB0_1
.LBB0_4:                                ; %Flow2
                                        ;   in Loop: Header=BB0_7 Depth=1
	s_or_saveexec_b32 s3, -1
	scratch_load_b32 v1, off, s32           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s3
	s_waitcnt vmcnt(0)
	v_readlane_b32 s1, v1, 2
	s_mov_b32 s0, -1
	v_cndmask_b32_e64 v0, 0, 1, s1
	s_mov_b32 s1, 1
	v_cmp_ne_u32_e64 s1, v0, s1
	s_and_b32 vcc_lo, exec_lo, s1
	v_writelane_b32 v1, s0, 0
	s_or_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s3
	s_cbranch_vccnz .LBB0_7
; %bb.5:                                ; %b3
	s_xor_saveexec_b32 s0, -1
	scratch_load_b32 v1, off, s32 offset:4  ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s0
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.LBB0_6:                                ; %Flow
                                        ;   in Loop: Header=BB0_7 Depth=1
	s_or_saveexec_b32 s3, -1
	scratch_load_b32 v1, off, s32           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s3
	s_mov_b32 s0, 0
	s_waitcnt vmcnt(0)
	v_writelane_b32 v1, s0, 2
	s_or_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s3
	s_branch .LBB0_4
.LBB0_7:                                ; %irr.guard
                                        ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_2 Depth 2
	s_or_saveexec_b32 s3, -1
	scratch_load_b32 v1, off, s32           ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s3
	s_waitcnt vmcnt(0)
	v_readlane_b32 s1, v1, 0
	s_mov_b32 s0, -1
	s_and_b32 vcc_lo, exec_lo, s1
	v_writelane_b32 v1, s0, 1
	s_or_saveexec_b32 s3, -1
	scratch_store_b32 off, v1, s32          ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s3
	s_cbranch_vccnz .LBB0_3
	s_branch .LBB0_1
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 2
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 33
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 12
	.set f.uses_vcc, 1
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 432
; TotalNumSgprs: 35
; NumVgprs: 2
; ScratchSize: 12
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
