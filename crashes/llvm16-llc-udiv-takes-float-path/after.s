	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.globl	f                               ; -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      ; @f
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	v_cvt_f32_u32_e32 v0, v1
	v_mul_f32_e32 v1, 0x3e4ccccd, v0
	v_trunc_f32_e32 v1, v1
	v_fmac_f32_e32 v0, 0xc0a00000, v1
	v_cvt_u32_f32_e32 v1, v1
	v_cmp_le_f32_e64 vcc_lo, 0x40a00000, |v0|
	v_add_co_ci_u32_e32 v0, vcc_lo, 0, v1, vcc_lo
	v_mov_b32_e32 v1, 0
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        ; -- End function
	.section	.AMDGPU.csdata
; Function info:
; codeLenInByte = 60
; NumSgprs: 34
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	".note.GNU-stack"
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 1
...

	.end_amdgpu_metadata
