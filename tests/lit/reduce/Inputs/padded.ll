target triple = "x86_64-unknown-linux-gnu"

@total = global i32 0

define i32 @bystander(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define i32 @padded(i32 %x, i32 %y, i32 %n, ptr %p) {
entry:
  %scaled = mul nsw i32 %x, 12
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %scaled
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  store i32 %more, ptr @total
  %small = icmp ult i32 %y, 100
  %quotient = udiv i32 %more, 7
  %chosen = select i1 %small, i32 %quotient, i32 %n
  %frozen = freeze i32 %chosen
  %old = load i32, ptr %p
  %result = xor i32 %old, %frozen
  ret i32 %result
}
