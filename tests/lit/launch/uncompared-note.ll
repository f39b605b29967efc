; No run is compared, but most are defined. So the launch with a NaN argument deserves no note.
; RUN: llc -mcpu=gfx942 %s -o %t.s
; RUN: %{exits} 3 validate --steps execute --timeout 600 %s %t.s > %t
; RUN: FileCheck %s --implicit-check-not=note: < %t
; CHECK: @scale: unknown

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @scale(ptr addrspace(1) noalias %out, float noundef nofpclass(nan inf) %s) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %to
  %r = fdiv fast float %x, %s
  store float %r, ptr addrspace(1) %to
  ret void
}
