target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o) !reqd_work_group_size !0 {
e:
%p=call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
%q=getelementptr i8,ptr addrspace(4) %p,i64 12
%v=load i16,ptr addrspace(4) %q,align 4
store i16 %v,ptr addrspace(1) %o
ret void
}
!0=!{i32 64,i32 1,i32 1}
!llvm.module.flags=!{!1}
!1=!{i32 1,!"amdhsa_code_object_version",i32 500}
