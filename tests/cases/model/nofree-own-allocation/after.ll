target triple = "x86_64-unknown-linux-gnu"
declare ptr @malloc(i64)
declare void @g(ptr)
define void @f() nofree { %p = call ptr @malloc(i64 4)
store i32 1, ptr %p
call void @g(ptr %p)
%v = load i32, ptr %p
ret void }
