target triple = "amdgcn-amd-amdhsa"

define i32 @sum(ptr addrspace(1) %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 7, %entry ], [ %more, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %value = load i32, ptr addrspace(1) %place
  %byte = lshr i32 %value, 24
  %more = xor i32 %total, %byte
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %result = phi i32 [ -1, %entry ], [ %more, %loop ]
  ret i32 %result
}
