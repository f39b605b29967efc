target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in)  {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = bitcast i32 -4194304 to float
  %po = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %po
  ret void
}
!9 = !{}
!0 = !{float 2.5}
!1 = !{float 1.0}
