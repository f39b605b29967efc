target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr %p,ptr %q) {
%n=call i32 @memcmp(ptr %p,ptr %q,i64 2)
%c=icmp eq i32 %n,0
ret i1 %c
}
declare i32 @memcmp(ptr,ptr,i64)
