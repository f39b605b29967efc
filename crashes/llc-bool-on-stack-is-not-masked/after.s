	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
	.amdhsa_code_object_version 6
	.text
	.hidden	f.callee                        ; -- Begin function f.callee
	.globl	f.callee
	.p2align	2
	.type	f.callee,@function
f.callee:                               ; @f.callee
; %bb.0:                                ; %entry
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	scratch_load_u8 v1, off, s32
	s_wait_loadcnt 0x0
	v_sub_nc_u32_e32 v0, v0, v1
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f.callee, .Lfunc_end0-f.callee
                                        ; -- End function
	.set f.callee.num_vgpr, 2
	.set f.callee.num_agpr, 0
	.set f.callee.numbered_sgpr, 33
	.set f.callee.num_named_barrier, 0
	.set f.callee.private_seg_size, 8
	.set f.callee.uses_vcc, 0
	.set f.callee.uses_flat_scratch, 0
	.set f.callee.has_dyn_sized_stack, 0
	.set f.callee.has_recursion, 0
	.set f.callee.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 44
; TotalNumSgprs: 33
; NumVgprs: 2
; ScratchSize: 8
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
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
