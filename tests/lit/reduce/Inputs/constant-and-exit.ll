define i32 @f() {
entry:
  %step = sext i1 true to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %latch ]
  %sum = add nsw i32 %i, %step
  %above = icmp samesign sgt i32 %sum, -65536
  br i1 %above, label %latch, label %early
early:
  ret i32 0
latch:
  br i1 false, label %loop, label %done
done:
  ret i32 0
}
