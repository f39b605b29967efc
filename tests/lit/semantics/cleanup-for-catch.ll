; An inliner that does not give the callee's cleanup its caller's catch-all lets the program end.
; RUN: opt -S -passes=inline %s -o %t.ll
; RUN: validate %s %t.ll | FileCheck %s
; CHECK: @f: proved
; CHECK: @with_fatal_cleanup: proved

; RUN: sed '/^ *cleanup$/{n;/catch/d}' %t.ll > %t.broken.ll
; RUN: %{exits} 3 validate %s %t.broken.ll | FileCheck %s --check-prefix=BROKEN
; BROKEN: @f: unsupported
; BROKEN: @with_fatal_cleanup: unsupported

declare i32 @__gxx_personality_v0(...)
declare void @may_throw()
declare void @destroy() nounwind
declare void @abort() noreturn nounwind

define internal void @callee() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %thrown = landingpad {ptr, i32} cleanup
  call void @destroy()
  resume {ptr, i32} %thrown
}

define i32 @f() personality ptr @__gxx_personality_v0 {
  invoke void @callee() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %thrown = landingpad {ptr, i32} catch ptr null
  ret i32 1
}

define i32 @with_fatal_cleanup() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %next unwind label %fatal
fatal:
  %first = landingpad {ptr, i32} cleanup
  call void @abort()
  unreachable
next:
  invoke void @callee() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %thrown = landingpad {ptr, i32} catch ptr null
  ret i32 1
}
