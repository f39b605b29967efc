target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #0

define i32 @f(i32 %a0) {
entry:
  %v0 = call i32 @llvm.smin.i32(i32 range(i32 0, 6) %a0, i32 0)
  ret i32 %v0
}

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
