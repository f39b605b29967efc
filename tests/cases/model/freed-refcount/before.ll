target triple = "x86_64-unknown-linux-gnu"
define void @f() {
e:
%p=load ptr,ptr @H
%x=load i32,ptr %p
%o=atomicrmw sub ptr @G,i32 1 acq_rel
call void @use(ptr  %p)
ret void
}

declare void @use(ptr)
@G = global i32 0
@H = global ptr null
