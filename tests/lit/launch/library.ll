; llc's exp and log are within their bounds, and a wrong constant in them is not.
; RUN: for cpu in gfx900 gfx1201; do llc -mcpu=$cpu %s -o - | %{exits} 3 validate %s - --steps execute || exit; done
; Contraction inside its sequence costs several ulps.
; RUN: %{exits} 3 validate %s --llc-args "-mcpu=gfx1030 -fp-contract=fast" --steps execute
; RUN: llc -mcpu=gfx942 %s -o - | sed 's/0x3fb8aa3b/0x3fb9aa3b/; s/0x3f317217/0x3f327217/' \
; RUN:   | %{exits} 1 validate %s - --steps execute | FileCheck %s
; CHECK: @sigmoid: wrong
; CHECK: @entropy: wrong

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @sigmoid(ptr addrspace(1) %data) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %i
  %x = load float, ptr addrspace(1) %at
  %power = call float @llvm.exp.f32(float %x)
  %sum = fadd float %power, 1.0
  %y = fdiv float %power, %sum
  store float %y, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @entropy(ptr addrspace(1) %data) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %i
  %x = load float, ptr addrspace(1) %at
  %log = call float @llvm.log.f32(float %x)
  %y = fmul float %log, %x
  store float %y, ptr addrspace(1) %at
  ret void
}
