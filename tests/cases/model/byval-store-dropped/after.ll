target triple = "x86_64-unknown-linux-gnu"
declare void @g(ptr byval(i32)) memory(none) declare i32 @h(ptr byval(i32)) memory(none) define i32 @f(i32 %x){ %a = alloca i32 store i32 0, ptr %a %r = call i32 @h(ptr byval(i32) %a) ret i32 %r }
