target triple = "x86_64-unknown-linux-gnu"
declare i32 @g(float) memory(none) nounwind willreturn define i32 @f(i32 %x){ %y = bitcast i32 %x to float %r = call i32 @g(float %y) ret i32 %r }
