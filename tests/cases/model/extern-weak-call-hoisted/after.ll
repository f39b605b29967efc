target triple = "x86_64-unknown-linux-gnu"
declare extern_weak i32 @g() speculatable memory(none) nounwind willreturn define i32 @f(i1 %c){ %r = call i32 @g() br i1 %c, label %a, label %b a:  ret i32 %r b: ret i32 0 }
