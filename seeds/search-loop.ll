; A loop with an invariant, an address chain and an early exit.
target triple = "x86_64-unknown-linux-gnu"

define i32 @search(ptr %table, i32 %first, i32 %key) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %wanted = mul i32 %key, 3
  %index = add nsw i32 %i, %first
  %wide = sext i32 %index to i64
  %slot = getelementptr inbounds i32, ptr %table, i64 %wide
  %entry.key = load i32, ptr %slot, align 4
  %found = icmp eq i32 %entry.key, %wanted
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %result
}
