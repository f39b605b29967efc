target triple = "x86_64-unknown-linux-gnu"

define i32 @f() { ret i32 0 }
