target triple="amdgcn-amd-amdhsa"
define void @f(ptr %p, ptr %q) "target-cpu"="gfx803" "amdgpu-no-queue-ptr" {
call void @k(ptr addrspacecast (ptr addrspace(3) @L to ptr))
ret void
}
@L=addrspace(3) global i32 poison
declare void @k(ptr) "amdgpu-no-queue-ptr"
!llvm.module.flags=!{!0}
!0=!{i32 1,!"amdhsa_code_object_version",i32 400}

