target triple = "x86_64-unknown-linux-gnu"
@a=unnamed_addr constant i32 1
@b=constant i32 1
define i1 @f(){%c=icmp eq ptr @a,@b
ret i1 %c}
