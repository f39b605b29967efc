target triple = "x86_64-unknown-linux-gnu"
define i32 @h(ptr byval(i32) %p) memory(none) { %v = load i32, ptr %p ret i32 %v } define i32 @f(i32 %x){ %a = alloca i32 store i32 0, ptr %a %r = call i32 @h(ptr byval(i32) %a) ret i32 %r }
