target triple = "x86_64-unknown-linux-gnu"

declare void @g(ptr)
declare void @h()
declare i32 @peek() memory(read) nounwind willreturn
declare i32 @pk(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare void @nc(ptr captures(none))
define void @f(i64 %i) {
e:
%o=alloca ptr
%q=getelementptr i8,ptr null,i64 %i
store ptr %q,ptr %o
call void @g(ptr %o)
ret void
}

