target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g = external global i8, !absolute_symbol !0

define i64 @f() {
  ret i64 0
}

!0 = !{i64 0, i64 256}
