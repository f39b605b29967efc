; Loops that LLVM unrolls are proved, and none that is then broken in a late trip or the remainder.
; DEFINE: %{unroll} = opt -S -passes=loop-unroll -unroll-runtime -unroll-allow-partial %s
; DEFINE: %{alone} = --steps=terms,abstract,exact --undef-inputs=off --jobs=1
; DEFINE: %{broken} = broken() { sed -E "$3" $1 > %t.broken.ll && ! cmp -s $1 %t.broken.ll && \
; DEFINE:   { validate %s %t.broken.ll --function $2 %{alone} --timeout=2 > %t.out; grep -E "^@$2: (wrong|unknown|bounded)" %t.out; }; } && broken

; RUN: %{unroll} -unroll-count=4 -unroll-runtime-epilog=true -o %t.last.ll
; RUN: %{unroll} -unroll-count=4 -unroll-runtime-epilog=false -o %t.first.ll
; RUN: %{unroll} -unroll-count=2 -unroll-runtime-epilog=true -o %t.last2.ll
; RUN: %{unroll} -unroll-count=2 -unroll-runtime-epilog=false -o %t.first2.ll
; RUN: for form in last first last2 first2; do validate %s %t.$form.ll %{alone} | FileCheck %s; done
; CHECK: @fill: proved
; CHECK: @thousand: proved

; The remainder is one trip short, or is skipped.
; RUN: %{broken} %t.last.ll fill 's/(epil.iter.next = add i32 %epil.iter), 1/\1, 2/'
; RUN: %{broken} %t.first.ll fill 's/(prol.iter = phi i32 \[) 0/\1 1/'
; RUN: %{broken} %t.last2.ll fill 's/(lcmp.mod = icmp) ne/\1 eq/'
; The main loop is wrong only for a large count.
; RUN: %{broken} %t.last.ll fill 's/(xtraiter = and i32 %n), 3/\1, 1048579/'
; RUN: %{broken} %t.last.ll fill 's/(niter.next.3 = add)[a-z ]* i32 %niter, 4/\1 i32 %niter, 1073741828/'
; RUN: %{broken} %t.last.ll thousand 's/(icmp ne i32 %next.3), 1000/\1, 996/'

; A trip count that is no multiple of the factor needs the tests that were dropped.
; RUN: sed s/1000/1002/ %s > %t.odd.ll && sed s/1000/1002/ %t.last.ll > %t.odd.unrolled.ll
; RUN: not validate %t.odd.ll %t.odd.unrolled.ll --function thousand %{alone} --timeout=2

; A strength-reduced loop has other counters.
; RUN: validate %s --passes loop-reduce --function thousand %{alone} | grep proved

target datalayout = "e-n8:16:32:64"

declare void @use(i32)

define void @fill(i32 noundef %n) {
entry:
  %any = icmp ne i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void @use(i32 %i)
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @thousand(i32 noundef %base) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %scaled = mul i32 %i, 12
  %value = add i32 %scaled, %base
  call void @use(i32 %value)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
