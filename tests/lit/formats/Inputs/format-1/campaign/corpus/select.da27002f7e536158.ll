target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i32 %a1, i32 %a2) !prof !{!"function_entry_count", i64 1000} {
b0:
  %v0 = add i32 %a2, %a2
  %v1 = call i1 @anywhere.i1.i32(i32 1)
  %v2 = add i32 %a2, %v0
  %v3 = icmp ne i32 %a0, %v2
  %v4 = or i32 %v0, 1
  %v5 = srem i32 %v2, %v4
  %v6 = sdiv i32 %v2, 10
  %v7 = select i1 %v3, i32 %v5, i32 %v6
  %v8 = call i1 @anywhere.i1.i32(i32 %v7)
  br i1 %v8, label %b1, label %b2, !prof !{!"branch_weights", i32 1000, i32 1}
b2:
  %v9 = add i32 %v7, %v7
  call void @use.i1(i1 %v1)
  call void @use.i32(i32 %v2)
  call void @use.i32(i32 %v9)
  ret i32 %v0
b1:
  %v10 = call i32 @opaque.i32.i32(i32 65)
  call void @use.i32(i32 %v10)
  br i1 %v1, label %b3, label %b4, !prof !{!"branch_weights", i32 1, i32 1000}
b3:
  %v11 = freeze i32 %v0
  %v12 = call i1 @opaque.i1.i32(i32 %v11)
  br label %b5
b4:
  br label %b5
b5:
  call void @use.i32(i32 %v2)
  call void @use.i1(i1 %v1)
  call void @use.i32(i32 %v2)
  call void @use.i32(i32 %v7)
  ret i32 %v0
}

declare i1 @anywhere.i1.i32(i32) nounwind willreturn speculatable memory(none)
declare void @use.i1(i1)
declare void @use.i32(i32)
declare i32 @opaque.i32.i32(i32)
declare i1 @opaque.i1.i32(i32)
