target triple = "x86_64-unknown-linux-gnu"
@a=private unnamed_addr constant i32 1
@b=private unnamed_addr constant i32 1
define void @f(){
ret void}
