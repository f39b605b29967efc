; Dynamic LDS that is packed into the kernel's struct overlaps the next field.
; RUN: sed -n 's/^; AFTER: //p' %s > %t.ll
; RUN: %{exits} 3 validate --timeout 1 %s %t.ll

target triple = "amdgcn-amd-amdhsa"

@dynamic = internal addrspace(3) global [0 x i32] undef, align 4
@fixed = internal addrspace(3) global i32 undef, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i32 2, ptr addrspace(3) @fixed
  store i32 1, ptr addrspace(3) @dynamic
  %two = load i32, ptr addrspace(3) @fixed
  store i32 %two, ptr addrspace(1) %out
  ret void
}

; AFTER: target triple = "amdgcn-amd-amdhsa"
; AFTER: %t = type { [0 x i32], i32 }
; AFTER: @llvm.amdgcn.kernel.k.lds = internal addrspace(3) global %t poison, align 4, !absolute_symbol !{i32 0, i32 1}
; AFTER: define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-lds-size"="4" {
; AFTER:   store i32 2, ptr addrspace(3) getelementptr inbounds (%t, ptr addrspace(3) @llvm.amdgcn.kernel.k.lds, i32 0, i32 1)
; AFTER:   store i32 1, ptr addrspace(3) @llvm.amdgcn.kernel.k.lds
; AFTER:   %two = load i32, ptr addrspace(3) getelementptr inbounds (%t, ptr addrspace(3) @llvm.amdgcn.kernel.k.lds, i32 0, i32 1)
; AFTER:   store i32 %two, ptr addrspace(1) %out
; AFTER:   ret void
; AFTER: }
