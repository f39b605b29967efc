target triple = "x86_64-unknown-linux-gnu"
@a = private unnamed_addr constant [2 x i8] c"a\00"
@b = private unnamed_addr constant [2 x i8] c"a\00"
declare void @g(ptr)
define void @f() { call void @g(ptr @a)
call void @g(ptr @b)
ret void }
