; licm moves %scale out of the loop, which is right.
define i32 @sum(i32 %n, i32 %a, i32 %b) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %added, %loop ]
  %scale = mul i32 %a, %b
  %term = xor i32 %i, %scale
  %added = add i32 %total, %term
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret i32 %added
}
