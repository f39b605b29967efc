target triple = "x86_64-unknown-linux-gnu"
define i32 @f(ptr %p) {
e:
%x=load i32,ptr %p
store atomic i32 1,ptr @G release,align 4
%y=load i32,ptr %p
ret i32 %x
}

@G = global i32 0
