target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 inreg %u0, i1 inreg %u1, { i32, i32 } inreg %u2, i32 %d0, i32 %d1, { i32, i32 } %d2) {
b0:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = and i32 %v0, 63
  %v2 = sext i1 %u1 to i32
  %v3 = sext i1 %u1 to i32
  %v4 = icmp ugt i32 %v3, %v3
  %v5 = icmp ugt i32 %v3, %v2
  %v6 = select i1 %v4, i1 true, i1 %v5
  br i1 %v6, label %b1, label %b2
b1:
  %v7 = phi i32 [ %v3, %b0 ], [ %v18, %b2 ]
  %v8 = phi i32 [ 0, %b0 ], [ %v19, %b2 ]
  call void @use.i32(i32 %d1)
  %v9 = icmp eq i32 %v8, %v8
  %v10 = icmp eq i32 %v8, 5
  %v11 = xor i1 %v9, %v10
  br i1 %v11, label %b5, label %b2
b2:
  %v12 = phi i32 [ %v3, %b0 ], [ %v7, %b1 ]
  %v13 = phi i32 [ 0, %b0 ], [ %v8, %b1 ]
  %v14 = icmp eq i32 %v13, -1509096119
  %v15 = add i32 %v13, 8
  %v16 = add i32 %v1, %v15
  %v17 = call noundef i32 @anywhere.i32.i32(i32 %v12)
  %v18 = select i1 %v14, i32 %v16, i32 %v17
  %v19 = add i32 %v13, 1
  %v20 = and i32 %v19, 3
  %v21 = icmp sge i32 %v13, %v20
  br i1 %v21, label %b3, label %b1
b3:
  %v22 = call i1 @reads.i1.i32(i32 %v18)
  call void @llvm.assume(i1 %v22)
  br label %b4
b4:
  %v23 = phi i32 [ %v18, %b3 ], [ %v26, %b4 ]
  %v24 = phi i32 [ %v19, %b3 ], [ %v27, %b4 ]
  %v25 = add i32 %v24, %v24
  %v26 = xor i32 %v25, %v23
  %v27 = add i32 %v24, 1
  %v28 = icmp slt i32 %v27, 3
  br i1 %v28, label %b4, label %b5
b5:
  %v29 = phi i32 [ %v7, %b1 ], [ %v26, %b4 ]
  %v30 = phi i32 [ %v8, %b1 ], [ %v27, %b4 ]
  ret i32 %v29
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @use.i32(i32)
declare i32 @anywhere.i32.i32(i32) nounwind willreturn speculatable memory(none)
declare i1 @reads.i1.i32(i32) nounwind willreturn memory(read)
declare void @llvm.assume(i1)
