target triple = "x86_64-unknown-linux-gnu"
@a = weak global i32 0 @b = global i32 0 define i1 @f(){ %r = icmp eq ptr @a, @b ret i1 %r }
