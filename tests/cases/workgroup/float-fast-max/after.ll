target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in)  {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 0
  %a = load float, ptr addrspace(1) %pa, !noundef !9
  %pb = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 1
  %b = load float, ptr addrspace(1) %pb, !noundef !9
  %pc = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 2
  %c = load float, ptr addrspace(1) %pc, !noundef !9
  %x = fadd fast float %a, %b
  %r = call fast float @llvm.minnum.f32(float %x, float %c)
  %po = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %po
  ret void
}
!9 = !{}
!0 = !{float 2.5}
!1 = !{float 1.0}
