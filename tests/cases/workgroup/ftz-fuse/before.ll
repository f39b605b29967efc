target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "denormal-fp-math"="preserve-sign,preserve-sign" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 0
  %a = load float, ptr addrspace(1) %pa, !noundef !9
  %pc = getelementptr [8 x float], ptr addrspace(1) %in, i32 %id, i32 2
  %c = load float, ptr addrspace(1) %pc, !noundef !9
  %s = fmul float %a, 0x3BF0000000000000
  %t = fmul float %c, 0x3810000000000000
  %x = fmul contract float %s, 0x3BD0000000000000
  %r = fadd contract float %x, %t
  %po = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %po
  ret void
}
!9 = !{}
!0 = !{float 2.5}
!1 = !{float 1.0}
