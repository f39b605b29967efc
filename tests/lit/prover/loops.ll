; The source's loops take the shape of the target's.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms,abstract,exact --give-up=1.5

target triple = "amdgcn-amd-amdhsa"
declare void @use(i32)
declare void @meet(i32) convergent

define void @src.proved.rotated(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%j, %latch]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt.proved.rotated(i32 noundef %n, i1 %c) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [0, %entry], [%j, %body]
  call void @use(i32 %i)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @src.unproved.rotated_without_guard(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%j, %latch]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt.unproved.rotated_without_guard(i32 noundef %n, i1 %c) {
entry:
  %any = icmp uge i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [0, %entry], [%j, %body]
  call void @use(i32 %i)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @src.unproved.rotated_one_more(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%j, %latch]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt.unproved.rotated_one_more(i32 noundef %n, i1 %c) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [0, %entry], [%j, %body]
  call void @use(i32 %i)
  %j = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @src.late.rotated(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%j, %latch]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt.late.rotated(i32 noundef %n, i1 %c) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [0, %entry], [%j, %body]
  %k = and i32 %i, 65535
  call void @use(i32 %k)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @src.proved.unrolled(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%j, %latch]
  %more = icmp ult i32 %i, 5
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt.proved.unrolled(i32 noundef %n, i1 %c) {
  call void @use(i32 0)
  call void @use(i32 1)
  call void @use(i32 2)
  call void @use(i32 3)
  call void @use(i32 4)
  ret void
}

define void @src.late.unrolled_but_for_one(i32 noundef %n, i1 %c) {
entry:
  br label %head
head:
  %i = phi i32 [0, %entry], [%j, %latch]
  %more = icmp ult i32 %i, 5
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt.late.unrolled_but_for_one(i32 noundef %n, i1 %c) {
  call void @use(i32 0)
  call void @use(i32 1)
  call void @use(i32 2)
  call void @use(i32 3)
  ret void
}

define void @src.late.counter_wraps() {
entry:
  br label %loop
loop:
  %i = phi i8 [126, %entry], [%j, %loop]
  call void @use(i32 0)
  %j = add i8 %i, 1
  %more = icmp slt i8 %j, 127
  %again = icmp ne i8 %j, -125
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt.late.counter_wraps() {
  call void @use(i32 0)
  ret void
}

define void @src.proved.unswitched(i32 noundef %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %skip = icmp eq i32 %n, 7
  br i1 %skip, label %latch, label %test
test:
  br i1 %c, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.proved.unswitched(i32 noundef %n, i1 %c) {
entry:
  %f = freeze i1 %c
  br i1 %f, label %loop, label %idle
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %skip = icmp eq i32 %n, 7
  br i1 %skip, label %latch, label %then
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
idle:
  %k = phi i32 [0, %entry], [%l, %idle]
  %l = add i32 %k, 1
  %again = icmp ult i32 %l, %n
  br i1 %again, label %idle, label %done
done:
  ret void
}

define void @src.late.unswitched_on_poison(i32 noundef %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %skip = icmp eq i32 %n, 7
  br i1 %skip, label %latch, label %test
test:
  br i1 %c, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.unswitched_on_poison(i32 noundef %n, i1 %c) {
entry:
  %f = and i1 %c, true
  br i1 %f, label %loop, label %idle
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %skip = icmp eq i32 %n, 7
  br i1 %skip, label %latch, label %then
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
idle:
  %k = phi i32 [0, %entry], [%l, %idle]
  %l = add i32 %k, 1
  %again = icmp ult i32 %l, %n
  br i1 %again, label %idle, label %done
done:
  ret void
}

define void @src.unproved.unswitched_convergent(i32 noundef %n, i1 %c) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %skip = icmp eq i32 %n, 7
  br i1 %skip, label %latch, label %test
test:
  br i1 %c, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  call void @meet(i32 0)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.unswitched_convergent(i32 noundef %n, i1 %c) convergent {
entry:
  %f = freeze i1 %c
  br i1 %f, label %loop, label %idle
loop:
  %i = phi i32 [0, %entry], [%j, %latch]
  %skip = icmp eq i32 %n, 7
  br i1 %skip, label %latch, label %then
then:
  call void @use(i32 %i)
  br label %latch
latch:
  call void @meet(i32 0)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
idle:
  %k = phi i32 [0, %entry], [%l, %idle]
  call void @meet(i32 0)
  %l = add i32 %k, 1
  %again = icmp ult i32 %l, %n
  br i1 %again, label %idle, label %done
done:
  ret void
}

define void @src.late.endless(i1 noundef %c) {
entry:
  br label %head
head:
  br i1 %c, label %body, label %done
body:
  br label %head
done:
  ret void
}
define void @tgt.late.endless(i1 noundef %c) {
  ret void
}

define void @src.late.outer_latch_is_a_header(i32 noundef %n) {
entry:
  br label %outer
outer:
  br label %head
head:
  %i = phi i32 [0, %outer], [%j, %body]
  %more = icmp ule i32 %i, %n
  br i1 %more, label %body, label %outer
body:
  %j = add i32 %i, 1
  br label %head, !llvm.loop !0
}
define void @tgt.late.outer_latch_is_a_header(i32 noundef %n) {
entry:
  br label %outer
outer:
  br label %body
body:
  %i = phi i32 [0, %outer], [%j, %body]
  %j = add i32 %i, 1
  %more = icmp ule i32 %j, %n
  br i1 %more, label %body, label %latch, !llvm.loop !0
latch:
  br label %outer, !llvm.loop !2
}

define i32 @src.late.one_latch_must_progress(i1 noundef %c, i32 noundef %x) {
  br label %h
h:
  br i1 %c, label %a, label %b
a:
  %d = icmp eq i32 %x, 123456
  br i1 %d, label %h, label %e, !llvm.loop !0
b:
  %f = icmp eq i32 %x, 7777
  br i1 %f, label %h, label %e
e:
  ret i32 0
}
define i32 @tgt.late.one_latch_must_progress(i1 noundef %c, i32 noundef %x) {
  br i1 %c, label %a, label %b
a:
  %d = icmp eq i32 %x, 123456
  br i1 %d, label %a, label %e, !llvm.loop !2
b:
  %f = icmp eq i32 %x, 7777
  br i1 %f, label %b, label %e
e:
  ret i32 0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
