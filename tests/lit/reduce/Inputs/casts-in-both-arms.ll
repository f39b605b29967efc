target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.readlane.i32(i32, i32)

define i1 @f(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
else:
  %a = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 1)
  %a.low = trunc i32 %a to i1
  br label %join
then:
  %b = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 0)
  %b.low = trunc i32 %b to i1
  br label %join
join:
  %r = phi i1 [ %a.low, %else ], [ %b.low, %then ]
  ret i1 %r
}
