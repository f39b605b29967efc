target triple = "x86_64-unknown-linux-gnu"
declare extern_weak i32 @ffs(i32) define i32 @f(){ %r = call i32 @ffs(i32 1) ret i32 %r }
