target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(i1 %a0, i1 %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = trunc i32 %v0 to i1
  %v2 = getelementptr [32 x i32], ptr addrspace(1) null, i32 %v0
  %v3 = load i32, ptr addrspace(1) %v2, align 16
  %v4 = sext i32 %v3 to i48
  %v5 = add i48 1, %v4
  br i1 %v1, label %b5, label %b1

b1:
  %v6 = icmp slt i48 %v5, 0
  br i1 %v6, label %b5, label %b2

b2:
  br i1 %a1, label %b5, label %b3

b3:
  br i1 %a0, label %b5, label %b4

b4:
  store i32 0, ptr addrspace(1) null, align 8
  ret void

b5:
  store i48 0, ptr addrspace(1) null, align 8
  ret void
}
