target triple = "x86_64-unknown-linux-gnu"
define internal void @g() align 1 { ret void }
define ptr @f() { ret ptr @g }
