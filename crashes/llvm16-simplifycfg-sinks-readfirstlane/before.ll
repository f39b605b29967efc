target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.readfirstlane(i32)

define i1 @f(i1 %a0, i32 %a1) {
entry:
  br i1 %a0, label %b1, label %b2

b1:
  %v0 = call i32 @llvm.amdgcn.readfirstlane(i32 1)
  %v1 = trunc i32 %v0 to i1
  br label %b3

b2:
  %v2 = call i32 @llvm.amdgcn.readfirstlane(i32 %a1)
  %v3 = trunc i32 %v2 to i1
  br label %b3

b3:
  %v4 = phi i1 [ %v1, %b1 ], [ %v3, %b2 ]
  ret i1 %v4
}
