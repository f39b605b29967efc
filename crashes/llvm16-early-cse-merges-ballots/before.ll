target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

declare i64 @llvm.amdgcn.ballot.i64(i1)

declare void @together.i32(i32) #1

define i64 @f(i32 %a0) {
entry:
  %v0 = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %b1

b1:
  %v1 = phi i32 [ 0, %entry ], [ 1, %b1 ]
  %v2 = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %v3 = trunc i64 %v2 to i32
  call void @together.i32(i32 %v3)
  %v4 = icmp uge i32 %v1, %a0
  br i1 %v4, label %b2, label %b1

b2:
  ret i64 %v0
}

attributes #1 = { convergent }
