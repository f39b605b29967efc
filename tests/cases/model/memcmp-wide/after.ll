target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr %p,ptr %q) {
%a=load i16,ptr %p,align 1
%b=load i16,ptr %q,align 1
%c=icmp eq i16 %a,%b
ret i1 %c
}
