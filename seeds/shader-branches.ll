; A uniform branch inside a divergent one.
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs float @shade(i32 inreg %mode, i32 %x) {
entry:
  %base = mul i32 %mode, 77
  %inside = icmp ult i32 %x, 100
  br i1 %inside, label %lit, label %join
lit:
  %plain = icmp eq i32 %mode, 0
  br i1 %plain, label %join, label %tinted
tinted:
  %tint = xor i32 %x, %base
  br label %join
join:
  %value = phi i32 [ %base, %entry ], [ %x, %lit ], [ %tint, %tinted ]
  %result = bitcast i32 %value to float
  ret float %result
}
