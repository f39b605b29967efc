; At -O2, only gvn-sink merges these ballots.
target triple = "amdgcn-amd-amdhsa"
declare i64 @llvm.amdgcn.ballot.i64(i1)
declare void @note(i64)
declare void @other()
define void @count_votes(i1 %left, i1 %vote) convergent "target-cpu"="gfx900" {
entry:
  br i1 %left, label %then, label %else
then:
  call void @other()
  %a = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  call void @note(i64 %a)
  br label %join
else:
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  call void @note(i64 %b)
  br label %join
join:
  ret void
}
