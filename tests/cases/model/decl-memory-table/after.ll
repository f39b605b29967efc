target triple = "x86_64-unknown-linux-gnu"
@t = constant ptr @g
declare void @g() memory(none) nounwind willreturn
define void @f() { %p = load ptr, ptr @t
call void %p()
ret void }
