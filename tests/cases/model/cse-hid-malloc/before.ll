target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %p) {
%a=call i32 @hid()
%m=call ptr @malloc(i64 8)
store ptr %m,ptr %p
%b=call i32 @hid()
%r=sub i32 %a,%b
ret i32 %r
}
declare ptr @malloc(i64)
declare i32 @hid() memory(inaccessiblemem: read) nounwind willreturn
