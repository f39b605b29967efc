target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

define i1 @f(i1 %a0, i32 %a1) {
entry:
  %.a1 = select i1 %a0, i32 1, i32 %a1
  %v2 = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %.a1)
  %v3 = trunc i32 %v2 to i1
  ret i1 %v3
}

; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #0

attributes #0 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
