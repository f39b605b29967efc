target triple = "x86_64-unknown-linux-gnu"
@a=private unnamed_addr constant [2 x i8] c"a\00"
@b=private unnamed_addr constant [2 x i8] c"a\00"
define i1 @f(i1 %k){%s=select i1 %k,ptr @a,ptr @b
%c=icmp eq ptr %s,@a
ret i1 %c}
