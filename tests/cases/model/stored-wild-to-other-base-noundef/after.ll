target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noundef %p, ptr noundef %b, ptr %o) {
e:
%i=ptrtoint ptr %p to i64
%j=ptrtoint ptr %b to i64
%d=sub i64 %i,%j
%q=getelementptr i8,ptr %b,i64 %d
store ptr %q,ptr %o
ret void
}

