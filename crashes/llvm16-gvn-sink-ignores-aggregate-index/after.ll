target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

define { i32, i32 } @f() {
entry:
  br i1 false, label %b2, label %b3

b1:                                               ; preds = %b3, %b2
  %.sink = phi { i32, i32 } [ zeroinitializer, %b2 ], [ { i32 1, i32 1299787161 }, %b3 ]
  %v1 = insertvalue { i32, i32 } %.sink, i32 0, 0
  ret { i32, i32 } %v1

b2:                                               ; preds = %entry
  br label %b1

b3:                                               ; preds = %entry
  br label %b1
}
