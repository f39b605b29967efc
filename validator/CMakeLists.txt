file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(wavecheck_validator STATIC ${sources})
target_link_libraries(wavecheck_validator PUBLIC wavecheck_core PRIVATE z3)
