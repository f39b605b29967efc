target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %x) {
e:
%a=alloca [2 x i32]
%b=getelementptr i32,ptr %a,i64 1
store volatile i32 %x,ptr %b
%v=load volatile i32,ptr %b
ret i32 %v
}

