target triple = "x86_64-unknown-linux-gnu"
define weak void @a(){ ret void } declare void @b() define i1 @f(){ ret i1 false }
