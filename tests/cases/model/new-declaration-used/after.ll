target triple = "x86_64-unknown-linux-gnu"
@h=external global i32
@g=global i32 0
define void @f(){
%v=load i32,ptr @h
ret void
}
