target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in)  {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 0
  %a = load float, ptr addrspace(1) %pa, !noundef !9
  %x0 = fmul float %a, 1.0
  %x1 = fmul float %x0, 0x41D0000000000000
  %x2 = fmul float %x1, 0x41D0000000000000
  %x3 = fmul float %x2, 0x41D0000000000000
  %x4 = fmul float %x3, 0x41D0000000000000
  %x5 = fmul float %x4, 0x41D0000000000000
  %x6 = fmul float %x5, 0x3E10000000000000
  %x7 = fmul float %x6, 0x3E10000000000000
  %x8 = fmul float %x7, 0x3E10000000000000
  %x9 = fmul float %x8, 0x3E10000000000000
  %x10 = fmul float %x9, 0x3E10000000000000
  %r = fneg float %x10
  %po = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %po
  ret void
}
!9 = !{}
!0 = !{float 2.5}
!1 = !{float 1.0}
