target triple = "nvptx64-nvidia-cuda"
declare i32 @ffs(i32)
define i32 @f() {
ret i32 4 }
