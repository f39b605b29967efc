target triple = "x86_64-unknown-linux-gnu"
define float @f(float %x, float %y) "target-features"="+soft-float" { ret float %y }
