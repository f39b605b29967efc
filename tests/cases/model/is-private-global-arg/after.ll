target triple = "amdgcn-amd-amdhsa"
define i1 @f(ptr addrspace(1) %o) {
e:
%q=addrspacecast ptr addrspace(1) %o to ptr
%c=call i1 @llvm.amdgcn.is.private(ptr %q)
ret i1 false
}

