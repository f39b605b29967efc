target triple = "nvptx64-nvidia-cuda"
declare i32 @ffs(i32)
define i32 @f() { %r = call i32 @ffs(i32 8)
ret i32 %r }
