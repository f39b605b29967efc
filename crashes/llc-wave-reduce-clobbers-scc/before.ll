target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.wave.reduce.umin.i32(i32, i32 immarg)

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a0, ptr addrspace(1) %a1, i1 %a2, i32 %a3) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %v0, i32 0)
  store i32 %v1, ptr addrspace(1) %a1, align 16
  %v2 = select i1 %a2, i32 %a3, i32 0
  store i32 %v2, ptr addrspace(1) %a0, align 8
  ret void
}
