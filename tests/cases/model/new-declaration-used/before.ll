target triple = "x86_64-unknown-linux-gnu"

@g=global i32 0
define void @f(){

ret void
}
