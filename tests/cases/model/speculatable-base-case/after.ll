target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 noundef %x) speculatable memory(none) nounwind willreturn { %m = lshr i32 %x, 1
%r = call i32 @f(i32 %m)
%c = icmp eq i32 %x, 0
br i1 %c, label %a, label %b
a: ret i32 0
b:
%s = add i32 %r, 1
ret i32 %s }
