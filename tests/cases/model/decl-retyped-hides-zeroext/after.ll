target triple = "x86_64-unknown-linux-gnu"
declare void @g(<1 x i8>) define void @f(){ call void @g(<1 x i8> <i8 1>) ret void }
