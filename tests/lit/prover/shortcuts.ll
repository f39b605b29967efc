; Pairs that are too hard for Z3 as they stand, and wrong ones that the same shortcuts must not prove.
; RUN: %S/../semantics/Inputs/pairs %s %t
; With execution left out, nothing but the proofs stands between these and `proved`.
; RUN: not validate --steps terms,abstract,exact %t.src.ll %t.tgt.ll | FileCheck %s
; CHECK-NOT: @wrong{{.*}}: proved

declare void @use(i32)

define i32 @src.right.undef_in_a_sum(i32 %a) {
  %r = urem i32 %a, -3
  %s = add i32 undef, %r
  ret i32 %s
}
define i32 @tgt.right.undef_in_a_sum(i32 %a) {
  ret i32 undef
}

define i32 @src.right.undef_times_an_odd_number(i32 %a, i32 %b) {
  %p = mul i32 %a, %b
  %m = mul i32 undef, 12345
  %s = xor i32 %m, %p
  call void @use(i32 %s)
  ret i32 %s
}
define i32 @tgt.right.undef_times_an_odd_number(i32 %a, i32 %b) {
  call void @use(i32 1)
  ret i32 %b
}

define i32 @src.wrong.undef_times_an_even_number() {
  %m = mul i32 undef, 6
  ret i32 %m
}
define i32 @tgt.wrong.undef_times_an_even_number() {
  ret i32 3
}

define i32 @src.wrong.one_frozen_value_for_two_uses(i32 %a) {
  %f = freeze i32 undef
  %s = add i32 %f, %a
  call void @use(i32 %s)
  ret i32 %s
}
define i32 @tgt.wrong.one_frozen_value_for_two_uses(i32 %a) {
  call void @use(i32 1)
  ret i32 2
}

define i64 @src.right.remainder_of_a_remainder(i64 %a) {
  %r = srem i64 %a, -3
  %s = srem i64 %r, 4
  ret i64 %s
}
define i64 @tgt.right.remainder_of_a_remainder(i64 %a) {
  %r = srem i64 %a, -3
  ret i64 %r
}

define double @src.right.float_operation_speculated(i1 %c, double %x, double %y) {
entry:
  %v = select i1 %c, double %x, double 1.0
  br i1 %c, label %done, label %arm
arm:
  %d = fdiv double %v, 3.0
  %m = fmul double %d, %v
  br label %done
done:
  %r = phi double [ %y, %entry ], [ %m, %arm ]
  ret double %r
}
define double @tgt.right.float_operation_speculated(i1 %c, double %x, double %y) {
  %v = select i1 %c, double %x, double 1.0
  %d = fdiv double %v, 3.0
  %m = fmul double %d, %v
  %r = select i1 %c, double %y, double %m
  ret double %r
}

define i32 @src.right.phi_that_never_changes(i32 %a) {
entry:
  br label %loop
loop:
  %same = phi i32 [ %a, %entry ], [ %same, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %same)
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, 5000
  br i1 %go, label %loop, label %done
done:
  ret i32 %same
}
define i32 @tgt.right.phi_that_never_changes(i32 %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %a)
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, 5000
  br i1 %go, label %loop, label %done
done:
  ret i32 %a
}

define i32 @src.wrong.phi_that_only_turns_poison(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %a
}
define i32 @tgt.wrong.phi_that_only_turns_poison(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %a, %entry ], [ %w, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %late = icmp eq i32 %i, 5
  %w = select i1 %late, i32 poison, i32 %v
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %v
}
