target triple = "x86_64-unknown-linux-gnu"
define internal i32 @g(ptr %p) { %v = load i32, ptr %p
ret i32 %v }
define i32 @f(ptr %q) { %r = call i32 @g(ptr %q)
ret i32 %r }
