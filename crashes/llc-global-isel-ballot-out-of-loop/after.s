	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	vote                            ; -- Begin function vote
	.p2align	2
	.type	vote,@function
vote:                                   ; @vote
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s4, 0
	s_mov_b32 s6, 1
	v_mov_b32_e32 v1, s4
.LBB0_1:                                ; %b1
                                        ; =>This Inner Loop Header: Depth=1
	v_cmp_ge_u32_e32 vcc_lo, v1, v0
	v_mov_b32_e32 v1, s6
	s_mov_b32 s5, exec_lo
	s_or_b32 s4, vcc_lo, s4
	s_andn2_b32 exec_lo, exec_lo, s4
	s_cbranch_execnz .LBB0_1
; %bb.2:                                ; %b2
	s_or_b32 exec_lo, exec_lo, s4
	v_mov_b32_e32 v0, s5
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	vote, .Lfunc_end0-vote
                                        ; -- End function
	.set vote.num_vgpr, 2
	.set vote.num_agpr, 0
	.set vote.numbered_sgpr, 32
	.set vote.num_named_barrier, 0
	.set vote.private_seg_size, 0
	.set vote.uses_vcc, 1
	.set vote.uses_flat_scratch, 0
	.set vote.has_dyn_sized_stack, 0
	.set vote.has_recursion, 0
	.set vote.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 52
; TotalNumSgprs: 34
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
