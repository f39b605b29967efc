	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	extended                        ; -- Begin function extended
	.p2align	2
	.type	extended,@function
extended:                               ; @extended
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_sext_i32_i16 s0, s0
	s_delay_alu instid0(SALU_CYCLE_1)
	v_dual_mov_b32 v0, s0 :: v_dual_mov_b32 v1, s0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	extended, .Lfunc_end0-extended
                                        ; -- End function
	.set extended.num_vgpr, 2
	.set extended.num_agpr, 0
	.set extended.numbered_sgpr, 32
	.set extended.num_named_barrier, 0
	.set extended.private_seg_size, 0
	.set extended.uses_vcc, 0
	.set extended.uses_flat_scratch, 0
	.set extended.has_dyn_sized_stack, 0
	.set extended.has_recursion, 0
	.set extended.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 24
; TotalNumSgprs: 32
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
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
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
