	.amdgcn_target "amdgcn-amd-amdpal--gfx906"
	.text
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_add_i32 s16, s16, 1
	s_bitcmp0_b32 s16, 0
	s_mov_b32 s4, 0x8000
	s_cselect_b32 s6, 0, 8
	s_mov_b32 s5, 1
	s_mov_b32 s7, s6
	s_or_b64 s[4:5], s[6:7], s[4:5]
	v_mov_b32_e32 v0, s4
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, s5
	v_mov_b32_e32 v3, 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.set f.num_vgpr, 4
	.set f.num_agpr, 0
	.set f.numbered_sgpr, 32
	.set f.num_named_barrier, 0
	.set f.private_seg_size, 0
	.set f.uses_vcc, 0
	.set f.uses_flat_scratch, 0
	.set f.has_dyn_sized_stack, 0
	.set f.has_recursion, 0
	.set f.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 56
; TotalNumSgprs: 36
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 4
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx906"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .registers:      {}
...
	.end_amdgpu_pal_metadata
