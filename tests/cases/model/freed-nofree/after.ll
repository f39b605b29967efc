target triple = "x86_64-unknown-linux-gnu"
define void @f() {
e:
%p=load ptr,ptr @H
%x=load i32,ptr %p
call void @g() nofree
call void @use(ptr dereferenceable(4) %p)
ret void
}

declare void @g()
declare void @use(ptr)
@H = global ptr null
