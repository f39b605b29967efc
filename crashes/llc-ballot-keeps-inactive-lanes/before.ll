target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @f(ptr addrspace(1) %a0, i32 %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = icmp slt i32 %a1, 0
  %v2 = xor i1 %v1, true
  %v3 = trunc i32 %v0 to i16
  %v4 = icmp ugt i16 %v3, 0
  %v5 = xor i1 %v2, %v4
  %v6 = call i64 @llvm.amdgcn.ballot.i64(i1 %v5)
  %v7 = icmp ne i64 %v6, 0
  br i1 %v7, label %b2, label %b1

b1:
  store i32 0, ptr addrspace(1) %a0, align 8
  ret void

b2:
  ret void
}
