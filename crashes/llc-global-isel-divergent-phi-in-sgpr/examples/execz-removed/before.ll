target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(<2 x i64> %a0, ptr addrspace(1) %a1) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = trunc i32 %v0 to i1
  br i1 %v1, label %b2, label %b1

b1:
  br label %b2

b2:
  %v2 = phi <2 x i64> [ %a0, %entry ], [ zeroinitializer, %b1 ]
  %v3 = extractelement <2 x i64> %v2, i32 0
  store i64 %v3, ptr addrspace(1) %a1, align 8
  ret void
}
