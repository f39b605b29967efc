target triple = "x86_64-unknown-linux-gnu"
declare ptr @mk()
declare void @g(ptr)
define void @f() nofree { %p = call ptr @mk()
call void @g(ptr %p) nofree
ret void }
