target triple = "x86_64-unknown-linux-gnu"
declare void @g(double) define void @f(){ call void @g(double 0.0) ret void }
