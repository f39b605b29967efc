target triple = "x86_64-unknown-linux-gnu"
define weak void @a(){ ret void } declare void @b() define i1 @f(){ %r = icmp eq ptr @a, @b ret i1 %r }
