target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias noundef %p,ptr noalias noundef %q){store i8 0,ptr %p
store i8 1,ptr %q

ret void}
