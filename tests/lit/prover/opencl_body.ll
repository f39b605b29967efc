; Clang puts the body of an OpenCL kernel in a function of its own, which is no library's.
; RUN: validate %s --passes always-inline | FileCheck %s
; CHECK: @fill: proved

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fill(ptr addrspace(1) %p) {
  call void @__clang_ocl_kern_imp_fill(ptr addrspace(1) %p)
  ret void
}

define void @__clang_ocl_kern_imp_fill(ptr addrspace(1) %p) alwaysinline {
  store i32 1, ptr addrspace(1) %p
  ret void
}
