target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %p) {
%a=call i32 @hid()
%m=call ptr @calloc(i64 1,i64 8)
store ptr %m,ptr %p
%r=sub i32 %a,%a
ret i32 %r
}
declare ptr @calloc(i64,i64)
declare i32 @hid() memory(inaccessiblemem: read) nounwind willreturn
