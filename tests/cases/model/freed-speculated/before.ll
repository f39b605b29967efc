target triple = "x86_64-unknown-linux-gnu"
define i32 @f() {
e:
%p=load ptr,ptr @H
%x=load i32,ptr %p
%o=atomicrmw sub ptr @G,i32 1 acq_rel
%c=icmp eq i32 %o,1

br i1 %c,label %a,label %b
a:
%y=load i32,ptr %p
ret i32 %y
b:
ret i32 %x
}

@G = global i32 0
@H = global ptr null
