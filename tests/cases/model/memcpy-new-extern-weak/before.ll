target triple = "x86_64-unknown-linux-gnu"
declare extern_weak i32 @ffs(i32) define i32 @f(){ ret i32 1 }
