target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.ballot.i32(i1) #0

define i32 @f(i32 %a0) {
entry:
  %v0 = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  br label %b1

b1:                                               ; preds = %b1, %entry
  %v1 = phi i32 [ 0, %entry ], [ 1, %b1 ]
  %v3 = icmp ult i32 %v1, %a0
  br i1 %v3, label %b1, label %b2

b2:                                               ; preds = %b1
  ret i32 %v0
}

attributes #0 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
