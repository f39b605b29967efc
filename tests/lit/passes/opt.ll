; Built-in passes mix with LLVM's, in order and inside adaptors; text, bitcode and MIR are read.
; RUN: wavecheck opt --passes 'function(wc-speculate,simplifycfg),wc-sink' %s | FileCheck %s
; RUN: llvm-as %s -o - | wavecheck opt --passes=wc-speculate,simplifycfg - -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: wavecheck opt --opt opt --passes wc-speculate,simplifycfg %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK-NOT: br
; CHECK: select
; CHECK-LABEL: @left_alone(
; CHECK: arm:
; CHECK-NEXT: %a = add

; MIR with nothing to fix comes back byte for byte.
; RUN: llc -mcpu=gfx900 -stop-after=amdgpu-isel %s -o %t.mir
; RUN: wavecheck opt --passes wc-fix-sgpr-liveness %t.mir | cmp - %t.mir

; RUN: wavecheck opt --list-passes | FileCheck %s --check-prefix=LIST
; LIST: wc-gvn-hoist
; LIST: <max-block-depth=100>

; RUN: function fails { %{exits} 2 wavecheck opt "${@:2}" 2>&1 | grep -F -- "$1"; }
; RUN: fails "unknown pass 'wc-hoist'; the built-in ones are wc-speculate" --passes wc-hoist %s
; RUN: fails "unknown parameter 'fast'; it takes as-reviewed" --passes 'wc-select-to-branch<fast>' %s
; RUN: fails "it takes none" --passes 'wc-sink<deep>' %s
; RUN: fails "max-cost takes a number" --passes 'wc-speculate<max-cost=-1>' %s
; RUN: fails "no-such-pass" --passes no-such-pass %s
; RUN: fails "'wc-sink' does not run on MIR" --passes wc-sink %t.mir
; RUN: fails "'gvn' does not run on MIR" --passes gvn %t.mir
; RUN: fails "takes --passes and one file" %s
; RUN: echo 'define nonsense' > %t.bad
; RUN: fails "%t.bad:1:" --passes wc-sink %t.bad
; RUN: fails "the file is empty" --passes dce /dev/null
; RUN: llc -mcpu=gfx900 %s -o - | fails "expected one module of LLVM IR, or MIR" --passes dce -
; RUN: llc -mcpu=gfx900 -stop-after=greedy %s -o %t.late.mir
; RUN: fails "needs SSA form" --passes wc-fix-sgpr-liveness %t.late.mir
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = add i32 %x, 1
  %b = mul i32 %a, %x
  %d = xor i32 %b, %x
  br label %join
join:
  %r = phi i32 [ %d, %arm ], [ 0, %entry ]
  ret i32 %r
}

define i32 @left_alone(i1 %c, i32 %x) noinline optnone {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = add i32 %x, 1
  %b = mul i32 %a, %x
  %d = xor i32 %b, %x
  br label %join
join:
  %r = phi i32 [ %d, %arm ], [ 0, %entry ]
  ret i32 %r
}
