target triple = "x86_64-unknown-linux-gnu"
define i32 @g(i32 %x) memory(none) nounwind willreturn { %v = freeze i32 %x
ret i32 %v }
define i32 @f(i32 %x) { %a = call i32 @g(i32 %x)

%r = sub i32 %a, %a
ret i32 %r }
