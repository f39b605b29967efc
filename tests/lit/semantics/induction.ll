; Loops: what induction must prove, and the traps that it must not fall into.
; RUN: %S/Inputs/pairs %s %t
target triple = "amdgcn-amd-amdhsa"

declare i64 @llvm.amdgcn.ballot.i64(i1)
declare void @take(i8)

define i8 @src.right.load_of_the_first_trip_hoisted(ptr %p) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %sum = phi i8 [ 0, %entry ], [ %more, %body ]
  %go = icmp ult i8 %i, 200
  br i1 %go, label %body, label %done
body:
  %v = load i8, ptr %p
  %more = add i8 %sum, %v
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %sum
}
define i8 @tgt.right.load_of_the_first_trip_hoisted(ptr %p) {
entry:
  %v = load i8, ptr %p
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %sum = phi i8 [ 0, %entry ], [ %more, %body ]
  %go = icmp ult i8 %i, 200
  br i1 %go, label %body, label %done
body:
  %more = add i8 %sum, %v
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %sum
}

define i32 @src.right.counter_gains_nuw(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %go = icmp ne i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %i
}
define i32 @tgt.right.counter_gains_nuw(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %go = icmp ne i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %i
}

; Without nsw the counter does turn negative, after 128 trips.
define i16 @src.wrong.counter_taken_as_nonnegative(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %go = icmp ne i8 %i, %n
  br i1 %go, label %loop, label %done
done:
  %wide = sext i8 %i to i16
  ret i16 %wide
}
define i16 @tgt.wrong.counter_taken_as_nonnegative(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %go = icmp ne i8 %i, %n
  br i1 %go, label %loop, label %done
done:
  %wide = zext i8 %i to i16
  ret i16 %wide
}

define void @src.wrong.freeze_sunk_into_a_loop(i8 %x, i8 %n) {
entry:
  %f = freeze i8 %x
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @take(i8 %f)
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt.wrong.freeze_sunk_into_a_loop(i8 %x, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %f = freeze i8 %x
  call void @take(i8 %f)
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i64 @src.wrong.ballot_hoisted_from_a_divergent_loop(i1 %vote, i8 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i64 %mask
}
define i64 @tgt.wrong.ballot_hoisted_from_a_divergent_loop(i1 %vote, i8 %n) convergent {
entry:
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i64 %mask
}

; The store reaches the loaded byte only in the fourth trip.
define i8 @src.wrong.load_hoisted_past_a_moving_store(ptr %p, i8 %n) {
entry:
  %cell = getelementptr i8, ptr %p, i64 3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %cell
  %to = getelementptr i8, ptr %p, i8 %i
  store i8 7, ptr %to
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i8 %v
}
define i8 @tgt.wrong.load_hoisted_past_a_moving_store(ptr %p, i8 %n) {
entry:
  %cell = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %cell
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i8, ptr %p, i8 %i
  store i8 7, ptr %to
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i8 %v
}

; Both start at zero and agree for the first nine trips.
define i8 @src.wrong.variables_that_part_late(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %j = phi i8 [ 0, %entry ], [ %skipped, %loop ]
  %next = add i8 %i, 1
  %late = icmp eq i8 %i, 9
  %step = select i1 %late, i8 2, i8 1
  %skipped = add i8 %j, %step
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i8 %j
}
define i8 @tgt.wrong.variables_that_part_late(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i8 %i
}

define void @src.wrong.loop_made_endless(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = lshr i32 %i, 8
  %go = icmp ne i32 %next, 0
  br i1 %go, label %loop, label %done
done:
  ret void
}
define void @tgt.wrong.loop_made_endless(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = ashr i32 %i, 8
  %go = icmp ne i32 %next, 0
  br i1 %go, label %loop, label %done
done:
  ret void
}
