target triple = "x86_64-unknown-linux-gnu"
define i1 @f(ptr captures(none) %p,i64 %n) {
e:
%m=getelementptr i8,ptr %p,i64 %n
%c=icmp ult ptr %m,%p
ret i1 %c
}

