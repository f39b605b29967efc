target triple = "x86_64-unknown-linux-gnu"
define internal i32 @a(i32 %x) unnamed_addr { %a = mul i32 %x, %x
%b = add i32 %a, 7
%c = xor i32 %b, %x
ret i32 %c }
define internal i32 @b(i32 %x) unnamed_addr { %a = mul i32 %x, %x
%b = add i32 %a, 7
%c = xor i32 %b, %x
ret i32 %c }
declare void @g(ptr)
define void @f() { call void @g(ptr @a)
call void @g(ptr @b)
ret void }
