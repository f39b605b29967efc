target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 inreg %u0, i1 inreg %u1, { i32, i32 } inreg %u2, i32 %d0) !prof !{!"function_entry_count", i64 1000} {
b0:
  %v0 = call noundef range(i32 0, 10) i32 @llvm.smax.i32(i32 %u0, i32 %u0)
  %v1 = call i32 @llvm.sadd.sat.i32(i32 %d0, i32 %u0)
  %v2 = and i32 %d0, 4
  %v3 = icmp eq i32 %v2, 0
  br i1 %v3, label %b1, label %b2, !prof !{!"branch_weights", i32 1, i32 1}
b2:
  br label %b4
b4:
  %v4 = phi i32 [ %u0, %b2 ], [ %v25, %b1 ]
  %v5 = phi i32 [ 0, %b2 ], [ %v26, %b1 ]
  %v6 = phi i32 [ 0, %b2 ], [ %v28, %b1 ]
  %v7 = insertvalue { i32, i32 } %u2, i32 %v6, 0
  %v8 = extractvalue { i32, i32 } %u2, 0
  %v9 = xor i32 %v8, %v4
  br i1 %v3, label %b8, label %b7, !prof !{!"branch_weights", i32 1, i32 1000}
b7:
  br i1 %v3, label %b8, label %b9, !prof !{!"branch_weights", i32 1, i32 1000}
b8:
  %v10 = phi i32 [ %v9, %b4 ], [ %v9, %b7 ], [ %v10, %b8 ], [ %v15, %b9 ]
  %v11 = phi i32 [ %v5, %b4 ], [ %v5, %b7 ], [ %v11, %b8 ], [ %v16, %b9 ]
  %v12 = phi i32 [ 0, %b4 ], [ 0, %b7 ], [ %v13, %b8 ], [ %v18, %b9 ]
  %v13 = add i32 %v12, 1
  %v14 = icmp sge i32 %v12, 2
  br i1 %v14, label %b9, label %b8, !prof !{!"branch_weights", i32 1000, i32 1}
b9:
  %v15 = phi i32 [ %v9, %b7 ], [ %v10, %b8 ]
  %v16 = phi i32 [ %v5, %b7 ], [ %v11, %b8 ]
  %v17 = phi i32 [ 0, %b7 ], [ %v13, %b8 ]
  call void @use.i32(i32 6)
  %v18 = add i32 %v17, 1
  %v19 = and i32 %d0, 3
  %v20 = icmp slt i32 %v18, %v19
  br i1 %v20, label %b8, label %b10, !prof !{!"branch_weights", i32 1, i32 1}
b10:
  %v21 = and i32 %v1, 1
  %v22 = icmp eq i32 %v21, 0
  br i1 %v22, label %b12, label %b11, !prof !{!"branch_weights", i32 1, i32 1000}
b11:
  %v23 = and i32 %v16, 4
  %v24 = icmp eq i32 %v23, 0
  call void @llvm.assume(i1 %v24)
  br label %b13
b12:
  br label %b13
b13:
  call void @use.pair({ i32, i32 } { i32 0, i32 8 })
  br label %b1
b1:
  %v25 = phi i32 [ %u0, %b0 ], [ %v15, %b13 ]
  %v26 = phi i32 [ 0, %b0 ], [ %v16, %b13 ]
  %v27 = phi i32 [ 0, %b0 ], [ %v6, %b13 ]
  %v28 = add i32 %v27, 1
  %v29 = and i32 %v1, 3
  %v30 = icmp sge i32 %v28, %v29
  br i1 %v30, label %b6, label %b4, !prof !{!"branch_weights", i32 1, i32 1000}
b6:
  call void @use.i32(i32 %v26)
  call void @use.i32(i32 %v0)
  ret i32 %v25
}

declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.sadd.sat.i32(i32, i32)
declare void @use.i32(i32)
declare void @llvm.assume(i1)
declare void @use.pair({ i32, i32 })
