# Finds LLVM, Z3, GLib and jansson.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
             REQUIRED DOC "llvm-config of the LLVM to link")
foreach(query version includedir libdir bindir shared-mode)
  string(TOUPPER ${query} name)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(LLVM_VERSION VERSION_LESS 19 OR NOT EXISTS ${LLVM_INCLUDEDIR}/llvm-c/Core.h)
  set(found ${LLVM_CONFIG})
  # So that the next run looks again.
  unset(LLVM_CONFIG CACHE)
  message(FATAL_ERROR "wavecheck needs LLVM 19 or later with its headers; ${found} is LLVM "
                      "${LLVM_VERSION}. Install llvm-22-dev, or set -DLLVM_CONFIG=PATH.")
endif()
execute_process(COMMAND ${LLVM_CONFIG} --libs --system-libs OUTPUT_VARIABLE llvm_libraries
                COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries UNIX_COMMAND "${llvm_libraries}")
if(LLVM_SHARED-MODE STREQUAL "static")
  list(APPEND llvm_libraries -l:libstdc++.so.6)
endif()
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDEDIR})
target_link_directories(llvm INTERFACE ${LLVM_LIBDIR})
target_link_libraries(llvm INTERFACE ${llvm_libraries})
target_compile_definitions(llvm INTERFACE WAVECHECK_LLVM_BINDIR="${LLVM_BINDIR}")

# An LLVM with coverage counters calls a runtime, which even programs that read none must link.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES -L${LLVM_LIBDIR} ${llvm_libraries})
set(CMAKE_REQUIRED_QUIET ON)
set(probe "void LLVMRunPasses(void); int main(void) { LLVMRunPasses(); }")
check_c_source_compiles("${probe}" LLVM_LINKS_ALONE)
if(NOT LLVM_LINKS_ALONE)
  set(CMAKE_REQUIRED_LINK_OPTIONS -fsanitize=fuzzer-no-link)
  check_c_source_compiles("${probe}" LLVM_HAS_COVERAGE)
endif()
if(LLVM_HAS_COVERAGE)
  message(STATUS "LLVM has coverage counters: --engine libfuzzer will follow its edges")
  target_link_options(llvm INTERFACE -fsanitize=fuzzer-no-link)
endif()

# -DZ3_ROOT=PREFIX picks another Z3 than the system's.
find_path(Z3_INCLUDE_DIR z3.h HINTS ${Z3_ROOT}/include REQUIRED)
find_library(Z3_LIBRARY z3 HINTS ${Z3_ROOT}/lib REQUIRED)
add_library(z3 UNKNOWN IMPORTED)
set_target_properties(z3 PROPERTIES IMPORTED_LOCATION ${Z3_LIBRARY}
                                    INTERFACE_INCLUDE_DIRECTORIES ${Z3_INCLUDE_DIR})
