target triple = "x86_64-unknown-linux-gnu"
define ptr @f(ptr noundef returned %p, ptr noundef %q) { %c = icmp eq ptr %p, %q
%r = select i1 %c, ptr %q, ptr %p
ret ptr %r }
