; Each arm counts the lanes that took it. LLVM 22's gvn-sink merges the two ballots into one.
target triple = "amdgcn-amd-amdhsa"

define i64 @lanes_in_my_arm(i1 %left) convergent "target-cpu"="gfx900" {
entry:
  br i1 %left, label %then, label %else

then:
  %a = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %join

else:
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %join

join:
  %mask = phi i64 [ %a, %then ], [ %b, %else ]
  ret i64 %mask
}

declare i64 @llvm.amdgcn.ballot.i64(i1)
