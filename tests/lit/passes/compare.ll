; RUN: wavecheck compare --passes mem2reg --llc-args '-mcpu=gfx900 -O0' %s | FileCheck %s
; CHECK:      1 of 2 functions changed, in 1 file
; CHECK:      delta before after
; CHECK-NEXT: -1 1 0 buffer_load_dword
; CHECK-NEXT: -1 1 0 buffer_store_dword
; CHECK:      all instructions
; CHECK:      moved most:
; CHECK:      shrinks (
; CHECK-NOT:  stays

; Folders are searched, and the answer does not depend on the number of jobs.
; RUN: rm -rf %t && mkdir -p %t/deep && cp %s %t/a.ll && llvm-as %s -o %t/deep/b.bc && touch %t/notes.txt
; RUN: wavecheck compare --against mem2reg --llc-args '-mcpu=gfx900 -O0' --json --jobs 1 %t > %t.json
; RUN: wavecheck compare --against mem2reg --llc-args '-mcpu=gfx900 -O0' --json --jobs 2 %t | cmp - %t.json
; RUN: tr -d ' \n' < %t.json | FileCheck %s --check-prefix=JSON
; JSON: "format":1,"files":2,"functions":4,"changed_functions":2,
; JSON-SAME: {"mnemonic":"buffer_load_dword","delta":2,"before":0,"after":2}

; The same pipeline on both sides changes nothing. Both functions return through s[30:31].
; RUN: wavecheck compare --passes mem2reg --against mem2reg --mcpu gfx900 - < %s | FileCheck %s --check-prefix=SAME
; SAME: 0 of 2 functions changed
; SAME: +0 64 64 SGPRs
; SAME: +0 2 2 VGPRs

; RUN: wavecheck compare --llc-args=-mcpu=gfx1100 --against-llc-args=-mcpu=gfx900 %s | FileCheck %s --check-prefix=CPUS
; CPUS: 2 of 2 functions changed

; A bad file is named and left out, and the others still count.
; RUN: echo 'define nonsense' > %t/bad.ll
; RUN: %{exits} 2 wavecheck compare --passes gvn --mcpu gfx900 %t 2>&1 | FileCheck %s --check-prefix=BAD
; BAD: bad.ll:1:{{.*}}error
; BAD: in 2 files
; BAD: 1 file was left out
; RUN: %{exits} 2 wavecheck compare --passes no-such-pass %s 2>&1 | grep no-such-pass
; RUN: echo '; nothing' | %{exits} 2 wavecheck compare --passes gvn --mcpu gfx900 - 2>&1 | grep 'no function'
; RUN: %{exits} 2 wavecheck compare --passes gvn 2>&1 | grep 'needs IR files'
target triple = "amdgcn-amd-amdhsa"

define float @shrinks(float %x) {
  %slot = alloca float, addrspace(5)
  store float %x, ptr addrspace(5) %slot
  %a = load float, ptr addrspace(5) %slot
  ret float %a
}

define i32 @stays(i32 %x, i32 %y) {
  %a = sub i32 %x, %y
  ret i32 %a
}
