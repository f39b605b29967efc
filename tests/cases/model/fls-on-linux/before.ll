target triple = "x86_64-unknown-linux-gnu"
declare i32 @fls(i32)
define i32 @f() { %r = call i32 @fls(i32 8)
ret i32 %r }
