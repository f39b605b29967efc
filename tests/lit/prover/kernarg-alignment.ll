; The kernarg segment is as aligned as its most aligned argument, also where no proof is found.
; REQUIRES: llvm-22
; RUN: %{exits} 3 validate %s --passes amdgpu-lower-kernel-arguments --timeout 1

target triple = "amdgcn-amd-amdpal"

define amdgpu_kernel void @k(ptr addrspace(1) %out, <8 x i32> %vector) {
  %element = extractelement <8 x i32> %vector, i32 1
  store i32 %element, ptr addrspace(1) %out
  ret void
}
