; The constants overflow when instcombine gathers them, though the source stays finite.
; RUN: %{exits} 3 validate --steps execute --timeout 600 %s --passes instcombine > %t
; RUN: FileCheck %s --implicit-check-not=wrong < %t
; CHECK-COUNT-4: unknown

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @addends(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %a = fsub fast half %x, 40000.0
  %r = fsub fast half %a, 30000.0
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @scaled_addend(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %a = fadd fast half %x, 300.0
  %r = fmul fast half %a, 250.0
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @coefficients(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %a = fmul fast half %x, 30000.0
  %b = fmul fast half %x, 20000.0
  %c = fmul fast half %x, 24000.0
  %s = fadd fast half %a, %b
  %r = fadd fast half %s, %c
  store half %r, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @constants_first(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = load half, ptr addrspace(1) %from
  %a = fmul fast half 300.0, %x
  %r = fmul fast half 400.0, %a
  store half %r, ptr addrspace(1) %to
  ret void
}
