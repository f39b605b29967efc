target triple = "x86_64-unknown-linux-gnu"
declare void @e(i32)
define internal void @g({i32,i32} %x) { %a = extractvalue {i32,i32} %x, 0
%b = extractvalue {i32,i32} %x, 1
call void @e(i32 %a)
call void @e(i32 %b)
ret void }
define void @f(i32 %y) { %s = insertvalue {i32,i32} {i32 1, i32 0}, i32 %y, 1
call void @g({i32,i32} %s)
ret void }
