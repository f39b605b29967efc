target triple = "x86_64-unknown-linux-gnu"
define ptr @malloc(i64 %n) { ret ptr null }
define i32 @f() { ret i32 0 }
