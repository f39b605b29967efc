target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in)  {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr [8 x half], ptr addrspace(1) %in, i32 %id, i32 0
  %a = load half, ptr addrspace(1) %pa, !noundef !9
  %pb = getelementptr [8 x half], ptr addrspace(1) %in, i32 %id, i32 1
  %b = load half, ptr addrspace(1) %pb, !noundef !9
  %pc = getelementptr [8 x half], ptr addrspace(1) %in, i32 %id, i32 2
  %c = load half, ptr addrspace(1) %pc, !noundef !9
  %pd = getelementptr [8 x half], ptr addrspace(1) %in, i32 %id, i32 3
  %d = load half, ptr addrspace(1) %pd, !noundef !9
  %m = fmul contract half %a, %b
  %x = fadd contract half %m, %c
  %y = fadd contract half %m, %d
  %i = bitcast half %x to i16
  %j = bitcast half %y to i16
  %l = and i16 %i, 255
  %u = and i16 %j, -256
  %r = or i16 %l, %u
  %po = getelementptr i16, ptr addrspace(1) %out, i32 %id
  store i16 %r, ptr addrspace(1) %po
  ret void
}
!9 = !{}
!0 = !{float 2.5}
!1 = !{float 1.0}
