; llc rejects its own MIR of this kernel, for the fence's annotation and for the scratch access.
; RUN: llc -mcpu=gfx900 -stop-after=amdgpu-isel %s -o %t.mir
; RUN: wavecheck opt --passes wc-fix-sgpr-liveness %t.mir -o %t.out.mir
; RUN: FileCheck %s < %t.out.mir
; RUN: llc -mcpu=gfx900 -start-after=amdgpu-isel -verify-machineinstrs %t.out.mir -o %t.s
; RUN: wavecheck opt --passes wc-fix-sgpr-liveness %t.out.mir | cmp - %t.out.mir

; CHECK:      [[DESCRIPTOR:%scratch_descriptor_[0-9]+]]:sgpr_128 = COPY $private_rsrc_reg
; CHECK-NEXT: BUFFER_STORE_DWORD_OFFEN {{.*}}[[DESCRIPTOR]],
; CHECK:      ATOMIC_FENCE {{[0-9]+, [0-9]+$}}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(i32 %x) {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %slot
  fence syncscope("workgroup") release, !mmra !0
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
