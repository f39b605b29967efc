; Induction with counters that the target widens, and with the bounds that exit tests give them.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms,abstract,exact --give-up=1.5

declare void @use(i64)
declare i32 @limit()

define void @src.proved.widened(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add nsw i32 %i, 1
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.proved.widened(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  %m = zext i32 %n to i64
  %more = icmp ne i64 %j, %m
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.late.widened_past_the_sign(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 1
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.widened_past_the_sign(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 1
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  %t = trunc i64 %j to i32
  %more = icmp ne i32 %t, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.late.widened_past_zero(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 1
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [9, %entry], [%j, %loop]
  %w = zext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.widened_past_zero(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 1
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [9, %entry], [%j, %loop]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  %t = trunc i64 %j to i32
  %more = icmp ne i32 %t, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.proved.exit_test(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.proved.exit_test(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.late.exit_test_without_guard(i32 noundef %n) {
entry:
  %p = icmp sgt i32 %n, 0
  %q = icmp eq i32 %n, -123456
  %any = or i1 %p, %q
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.exit_test_without_guard(i32 noundef %n) {
entry:
  %p = icmp sgt i32 %n, 0
  %q = icmp eq i32 %n, -123456
  %any = or i1 %p, %q
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.late.exit_test_is_stepped_over(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 2
  %more = icmp slt i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.exit_test_is_stepped_over(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 2
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.late.limit_from_a_call(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %l = call i32 @limit()
  %more = icmp slt i32 %j, %l
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.limit_from_a_call(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %l = call i32 @limit()
  %first = icmp eq i32 %i, 0
  %below = icmp slt i32 %j, %l
  %other = icmp ne i32 %j, %l
  %more = select i1 %first, i1 %below, i1 %other
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.late.limit_from_freeze(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %l = freeze i32 poison
  %x = zext i32 %l to i64
  call void @use(i64 %x)
  %more = icmp slt i32 %j, %l
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.late.limit_from_freeze(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %l = freeze i32 poison
  %x = zext i32 %l to i64
  call void @use(i64 %x)
  %first = icmp eq i32 %i, 0
  %below = icmp slt i32 %j, %l
  %other = icmp ne i32 %j, %l
  %more = select i1 %first, i1 %below, i1 %other
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Where the starts differ, no value of the counter is within its bound.
define void @src.unproved.bound_hides_the_start(i32 noundef %n, i32 noundef %x) {
entry:
  %h = mul i32 %x, 1234567
  %rare = icmp eq i32 %h, 987654321
  %s = select i1 %rare, i32 -1, i32 0
  %m = and i32 %n, 1023
  %o = add i32 %m, 1
  %l = select i1 %rare, i32 0, i32 %o
  br label %loop
loop:
  %i = phi i32 [%s, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp slt i32 %j, %l
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.bound_hides_the_start(i32 noundef %n, i32 noundef %x) {
entry:
  %h = mul i32 %x, 1234567
  %rare = icmp eq i32 %h, 987654321
  %s = select i1 %rare, i32 -1, i32 0
  %m = and i32 %n, 1023
  %o = add i32 %m, 1
  %l = select i1 %rare, i32 0, i32 %o
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %l
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Where the starts differ, equal counters would divide by zero.
define void @src.unproved.division_hides_the_start(i32 noundef %n, i32 noundef %x) {
entry:
  %h = mul i32 %x, 1234567
  %rare = icmp eq i32 %h, 987654321
  %s = zext i1 %rare to i32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %k = phi i32 [%s, %entry], [%l, %loop]
  %d = sub i32 %k, %i
  %e = select i1 %rare, i32 %d, i32 1
  %q = udiv i32 7, %e
  %w = zext i32 %k to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %l = add i32 %k, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.division_hides_the_start(i32 noundef %n, i32 noundef %x) {
entry:
  %h = mul i32 %x, 1234567
  %rare = icmp eq i32 %h, 987654321
  %s = zext i1 %rare to i32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %k = phi i32 [0, %entry], [%l, %loop]
  %d = sub i32 %k, %i
  %e = select i1 %rare, i32 %d, i32 1
  %q = add i32 7, %e
  %w = zext i32 %i to i64
  call void @use(i64 %w)
  %j = add i32 %i, 1
  %l = add i32 %k, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src.unproved.assumption_hides_the_sign(i32 noundef %n, i32 noundef %x) {
entry:
  %h = mul i32 %x, 1234567
  %rare = icmp eq i32 %h, 987654321
  %s = sext i1 %rare to i32
  br label %loop
loop:
  %i = phi i32 [%s, %entry], [%j, %loop]
  %neg = icmp slt i32 %i, 0
  %same = icmp eq i1 %neg, %rare
  call void @llvm.assume(i1 %same)
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add nsw i32 %i, 1
  %more = icmp slt i32 %j, %n
  %nr = xor i1 %rare, true
  %go = and i1 %more, %nr
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.assumption_hides_the_sign(i32 noundef %n, i32 noundef %x) {
entry:
  %h = mul i32 %x, 1234567
  %rare = icmp eq i32 %h, 987654321
  %s = sext i1 %rare to i32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %neg = icmp slt i32 %i, 0
  %same = icmp eq i1 %neg, %rare
  %w = sext i32 %i to i64
  call void @use(i64 %w)
  %j = add nsw i32 %i, 1
  %more = icmp slt i32 %j, %n
  %nr = xor i1 %rare, true
  %go = and i1 %more, %nr
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i32 @src.late.only_one_turns_poison(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [%x, %entry], [%j, %loop]
  %k = phi i32 [%x, %entry], [%l, %loop]
  %c = phi i32 [0, %entry], [%d, %loop]
  %j = add nsw i32 %i, 1
  %l = add i32 %k, 1
  %d = add i32 %c, 1
  %more = icmp ult i32 %d, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [%k, %loop]
  ret i32 %r
}
define i32 @tgt.late.only_one_turns_poison(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [%x, %entry], [%j, %loop]
  %k = phi i32 [%x, %entry], [%l, %loop]
  %c = phi i32 [0, %entry], [%d, %loop]
  %j = add nsw i32 %i, 1
  %l = add i32 %k, 1
  %d = add i32 %c, 1
  %more = icmp ult i32 %d, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [%i, %loop]
  ret i32 %r
}

define i32 @src.late.only_the_other_turns_poison(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [%x, %entry], [%j, %loop]
  %k = phi i32 [%x, %entry], [%l, %loop]
  %c = phi i32 [0, %entry], [%d, %loop]
  %j = add i32 %i, 1
  %l = add nsw i32 %k, 1
  %d = add i32 %c, 1
  %more = icmp ult i32 %d, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [%i, %loop]
  ret i32 %r
}
define i32 @tgt.late.only_the_other_turns_poison(i32 noundef %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [%x, %entry], [%j, %loop]
  %k = phi i32 [%x, %entry], [%l, %loop]
  %c = phi i32 [0, %entry], [%d, %loop]
  %j = add i32 %i, 1
  %l = add nsw i32 %k, 1
  %d = add i32 %c, 1
  %more = icmp ult i32 %d, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [%k, %loop]
  ret i32 %r
}

; The exit test bounds %a. %b equals it until it is poison, and then leaves that bound.
define i1 @src.wrong.bound_of_poisoned_twin(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %a = phi i32 [%n, %entry], [%a.next, %loop]
  %b = phi i32 [%n, %entry], [%b.next, %loop]
  %c = add i32 %b, 1
  %a.next = add nsw i32 %a, 1
  %wraps = icmp eq i32 %b, 2147483647
  %b.next = select i1 %wraps, i32 3000000000, i32 %c
  %small = icmp ult i32 %b, 2500000000
  %first = icmp eq i32 %b, %n
  %within = or i1 %small, %first
  store i32 %a, ptr %p
  %more = icmp ult i32 %c, 2500000000
  br i1 %more, label %loop, label %done
done:
  ret i1 %within
}
define i1 @tgt.wrong.bound_of_poisoned_twin(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %b = phi i32 [%n, %entry], [%b.next, %loop]
  %c = add i32 %b, 1
  %wraps = icmp eq i32 %b, 2147483647
  %b.next = select i1 %wraps, i32 3000000000, i32 %c
  store i32 %b, ptr %p
  %more = icmp ult i32 %c, 2500000000
  br i1 %more, label %loop, label %done
done:
  ret i1 true
}
