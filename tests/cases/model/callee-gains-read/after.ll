target triple = "x86_64-unknown-linux-gnu"
@G = global i32 0
define i32 @g()  { %v = load i32, ptr @G
ret i32 0 }
define i32 @f() memory(none) { %r = call i32 @g()
ret i32 %r }
