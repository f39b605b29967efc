target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias noundef %p){
ret void}
@G=global i32 0
