target triple = "x86_64-unknown-linux-gnu"
declare ptr @mk()
declare void @g(ptr)
define void @f() nofree { %p = call ptr @mk()
store i32 1, ptr %p
call void @g(ptr %p)

ret void }
