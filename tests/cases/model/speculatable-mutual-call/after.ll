target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %x) speculatable memory(none) nounwind willreturn { %d = call i32 @g(i32 %x)
ret i32 %x }
define i32 @g(i32 %x) speculatable memory(none) nounwind willreturn { %d = call i32 @f(i32 %x)
ret i32 0 }
