target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr %p) nofree {
e:
%x=load i32,ptr %p
call void @g()
%y=load i32,ptr %p
ret i32 %x
}

declare void @g()
