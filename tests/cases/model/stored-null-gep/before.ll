target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, ptr %o) {
e:
%i=ptrtoint ptr %p to i64
%q=inttoptr i64 %i to ptr
store ptr %q,ptr %o
ret void
}

