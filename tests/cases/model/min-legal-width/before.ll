target triple = "x86_64-unknown-linux-gnu"
define <16 x i32> @f(<16 x i32> %x, <16 x i32> %y) "target-cpu"="skylake-avx512" "min-legal-vector-width"="512" { ret <16 x i32> %y }
