; %k lives in an SGPR, which is dead in %arm, while the lanes that skipped %arm still need it.
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs float @overwrite(i32 inreg %uniform, i32 %x) {
entry:
  %k = mul i32 %uniform, 77
  %divergent = icmp ugt i32 %x, 100
  br i1 %divergent, label %arm, label %join

arm:
  %q = udiv i32 %x, 12345
  br label %join

join:
  %a = phi i32 [ %q, %arm ], [ %x, %entry ]
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %seen = select i1 %divergent, i32 0, i32 %p
  %sum = add i32 %a, %seen
  %result = bitcast i32 %sum to float
  ret float %result
}
