target triple = "x86_64-unknown-linux-gnu"
define void @a() unnamed_addr{ret void}
define void @b() unnamed_addr{ret void}
define i1 @f(){%c=icmp eq ptr @a,@b
ret i1 %c}
