file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(wavecheck_core STATIC ${sources})
target_link_libraries(wavecheck_core PUBLIC llvm PkgConfig::GLIB PkgConfig::JANSSON m)
