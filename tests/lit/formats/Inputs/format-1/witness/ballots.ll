; Each arm counts the votes of its own lanes. LLVM 22's gvn-sink merges the two ballots into one.
target triple = "amdgcn-amd-amdhsa"

define void @count_votes(i1 %left, i1 %vote, ptr addrspace(5) %out) convergent "target-cpu"="gfx900" {
entry:
  br i1 %left, label %then, label %else

then:
  %a = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  store i64 %a, ptr addrspace(5) %out
  br label %join

else:
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  store i64 %b, ptr addrspace(5) %out
  br label %join

join:
  ret void
}

declare i64 @llvm.amdgcn.ballot.i64(i1)
