target triple = "x86_64-unknown-linux-gnu"
define void @f() {
e:
%p=load ptr,ptr @H
%x=load i32,ptr %p
store atomic i32 1,ptr @G release,align 4
call void @use(ptr  %p)
ret void
}

declare void @use(ptr)
@G = global i32 0
@H = global ptr null
