; Cross-lane calls in a loop that lanes leave at different times.
target triple = "amdgcn-amd-amdhsa"

declare i64 @llvm.amdgcn.ballot.i64(i1)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)

define i32 @vote(i32 inreg %step, i32 %trips) convergent {
entry:
  %bound = and i32 %trips, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %odd = trunc i32 %trips to i1
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %bound
  br i1 %more, label %loop, label %exit
exit:
  %low = trunc i64 %votes to i32
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %low)
  %scaled = mul i32 %i, %step
  %result = xor i32 %first, %scaled
  ret i32 %result
}
