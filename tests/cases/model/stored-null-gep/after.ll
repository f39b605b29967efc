target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, ptr %o) {
e:
%i=ptrtoint ptr %p to i64
%q=getelementptr i8,ptr null,i64 %i
store ptr %q,ptr %o
ret void
}

