target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in)  {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 0
  %a = load float, ptr addrspace(1) %pa, !noundef !9
  %x0 = fmul reassoc float %a, 1.0
  %y0 = fmul reassoc float %x0, 0x41D0000000000000
  %x1 = fmul reassoc float %y0, 0x3E10000000000000
  %y1 = fmul reassoc float %x1, 0x41D0000000000000
  %x2 = fmul reassoc float %y1, 0x3E10000000000000
  %y2 = fmul reassoc float %x2, 0x41D0000000000000
  %x3 = fmul reassoc float %y2, 0x3E10000000000000
  %y3 = fmul reassoc float %x3, 0x41D0000000000000
  %x4 = fmul reassoc float %y3, 0x3E10000000000000
  %y4 = fmul reassoc float %x4, 0x41D0000000000000
  %x5 = fmul reassoc float %y4, 0x3E10000000000000
  %r = fneg float %x5
  %po = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %po
  ret void
}
!9 = !{}
!0 = !{float 2.5}
!1 = !{float 1.0}
