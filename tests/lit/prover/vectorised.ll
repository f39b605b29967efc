; Vectorised loops are proved by induction, and no fault in one is.
; UNSUPPORTED: sanitized
; RUN: opt -S -passes=loop-vectorize -force-vector-width=2 -force-vector-interleave=2 %s -o %t.ll
; RUN: grep -c '^vector.body:' %t.ll | grep -x 3
; DEFINE: %{prove} = validate %s - --steps=terms,abstract --undef-inputs=off --jobs=1
; RUN: %{prove} < %t.ll | grep -c ': proved: for every trip count' | grep -x 3
; A second, shorter vector loop for the remainder.
; RUN: opt -S -passes=loop-vectorize \
; RUN:     -epilogue-vectorization-force-VF=2 %s -o %t.second.ll
; RUN: grep -q vec.epilog.vector.body %t.second.ll
; RUN: %{prove} --function sum < %t.second.ll | grep 'proved: for every trip count'

; DEFINE: %{break} = (%{prove} --timeout=2 --function $name || true) | grep -E ': (wrong|unknown)'
; RUN: name=sum; sed 's/%%bin.rdx = add/%%bin.rdx = xor/' %t.ll | %{break}
; RUN: name=sum; sed 's/%%bin.rdx = add/%%bin.rdx = add nuw/' %t.ll | %{break}
; RUN: name=sum; sed 's/vec.phi1 = phi <2 x i32> . zeroinitializer/vec.phi1 = phi <2 x i32> [ <i32 0, i32 1>/' %t.ll | %{break}
; RUN: name=greatest; sed 's/call i32 @llvm.vector.reduce.umax/call i32 @llvm.vector.reduce.smax/' %t.ll | %{break}
; RUN: name=sum; sed '/call i32 @llvm.vector.reduce.add/s/$/ noreturn/' %t.ll | %{break}
; RUN: name=number; sed 's/icmp ult i64 %%n, 4/icmp ult i64 %%n, 3/' %t.ll | %{break}
; RUN: name=number; sed 's/urem i64 %%n, 4/urem i64 %%n, 2/' %t.ll | %{break}
; RUN: name=number; sed 's/%%cmp.n = icmp eq/%%cmp.n = icmp uge/' %t.ll | %{break}
; RUN: name=number; sed 's/phi i64 . %%n.vec, %%middle/phi i64 [ %%n.mod.vf, %%middle/' %t.ll | %{break}

target triple = "x86_64-pc-linux-gnu"

define void @number(ptr %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = trunc i64 %i to i32
  store i32 %v, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @sum(ptr %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %t = add nsw i32 %s, %v
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i32 [ 0, %entry ], [ %t, %loop ]
  ret i32 %r
}

define i32 @greatest(ptr %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %t = call i32 @llvm.umax.i32(i32 %s, i32 %v)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i32 [ 0, %entry ], [ %t, %loop ]
  ret i32 %r
}
