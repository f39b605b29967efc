file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/fuzz/harness/[^/]+$")
add_library(wavecheck_fuzz STATIC ${sources})
target_link_libraries(wavecheck_fuzz PUBLIC wavecheck_validator)

add_subdirectory(harness)
