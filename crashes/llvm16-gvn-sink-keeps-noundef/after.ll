target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.usub.sat.i32(i32, i32) #0

define i32 @f(i32 %a0, i32 %a1) {
entry:
  br i1 false, label %b2, label %b1

b1:                                               ; preds = %entry
  br label %b3

b2:                                               ; preds = %entry
  br label %b3

b3:                                               ; preds = %b2, %b1
  %.sink = phi i32 [ 0, %b2 ], [ %a0, %b1 ]
  %v2 = call i32 @llvm.usub.sat.i32(i32 noundef %.sink, i32 %a1)
  %v3 = xor i32 %v2, 0
  ret i32 0
}

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
