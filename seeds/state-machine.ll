; A switch in a loop whose next state is a constant on each path.
target triple = "x86_64-unknown-linux-gnu"

define i32 @count_runs(i32 %bits) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %state.next, %latch ]
  %rest = phi i32 [ %bits, %entry ], [ %rest.next, %latch ]
  %runs = phi i32 [ 0, %entry ], [ %runs.next, %latch ]
  %bit = trunc i32 %rest to i1
  switch i32 %state, label %latch [ i32 0, label %outside
                                    i32 1, label %inside ]
outside:
  br i1 %bit, label %begin, label %latch
begin:
  %counted = add i32 %runs, 1
  br label %latch
inside:
  br i1 %bit, label %latch, label %end
end:
  br label %latch
latch:
  %state.next = phi i32 [ 0, %loop ], [ 0, %outside ], [ 1, %begin ], [ 1, %inside ], [ 0, %end ]
  %runs.next = phi i32 [ %runs, %loop ], [ %runs, %outside ], [ %counted, %begin ], [ %runs, %inside ], [ %runs, %end ]
  %rest.next = lshr i32 %rest, 8
  %more = icmp ne i32 %rest.next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %runs.next
}
