target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr initializes((0,4)) %p) { %v = load i32, ptr %p
store i32 0, ptr %p
ret i32 %v }
