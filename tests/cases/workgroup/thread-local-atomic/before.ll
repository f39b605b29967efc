@x = thread_local global i32 0
define i32 @f(ptr %p) {
%a = call ptr @llvm.threadlocal.address.p0(ptr @x)
%r = atomicrmw add ptr %p, i32 1 monotonic
%v = atomicrmw add ptr %a, i32 1 monotonic
ret i32 %v
}
