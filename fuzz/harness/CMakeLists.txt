# The harnesses, each built only if its engine is installed. Any compiler builds them; clang is
# needed only to instrument the built-in passes and to say where libFuzzer is.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(FUZZ_CLANG ${CMAKE_C_COMPILER})
else()
  find_program(FUZZ_CLANG NAMES clang clang-22 HINTS ${LLVM_BINDIR})
endif()
if(FUZZ_CLANG)
  execute_process(COMMAND ${FUZZ_CLANG} -print-resource-dir OUTPUT_VARIABLE resources
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(GLOB runtime_folders ${resources}/lib/linux ${resources}/lib/${CMAKE_SYSTEM_PROCESSOR}-*)
  find_library(LIBFUZZER_LIBRARY NAMES clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer
               PATHS ${runtime_folders} NO_DEFAULT_PATH)
endif()
find_file(AFL_RUNTIME afl-compiler-rt.o PATHS /usr/lib /usr/local/lib PATH_SUFFIXES afl)

set(CMAKE_INSTALL_RPATH ${LLVM_LIBDIR})

# Instrumented copies of core/passes come before wavecheck_core on the link line, so they win.
function(add_harness name source coverage)
  file(GLOB passes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/passes/*.c)
  set(includes ${PROJECT_SOURCE_DIR} ${LLVM_INCLUDEDIR} ${GLIB_INCLUDE_DIRS} ${JANSSON_INCLUDE_DIRS})
  list(TRANSFORM includes PREPEND -I)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN} wavecheck_fuzz)
  install(TARGETS ${name} DESTINATION lib/wavecheck)
  if(NOT FUZZ_CLANG)
    return()
  endif()
  foreach(pass ${passes})
    get_filename_component(stem ${pass} NAME_WE)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${FUZZ_CLANG} -std=gnu17 -O1 -g1 -fPIC -D_GNU_SOURCE
              -fsanitize-coverage=${coverage} ${includes} -MD -MF ${object}.d -c ${pass} -o ${object}
      DEPENDS ${pass}
      DEPFILE ${object}.d
      VERBATIM)
    target_sources(${name} PRIVATE ${object})
  endforeach()
endfunction()

if(LIBFUZZER_LIBRARY)
  add_harness(wavecheck-libfuzzer libfuzzer.c inline-8bit-counters,pc-table ${LIBFUZZER_LIBRARY}
              -l:libstdc++.so.6 pthread dl)
else()
  message(STATUS "No libFuzzer: building without --engine libfuzzer")
endif()

# afl-fuzz cannot load a library that needs a sanitizer's runtime.
if(AFL_RUNTIME AND NOT WAVECHECK_SANITIZE AND NOT LLVM_HAS_COVERAGE)
  add_harness(wavecheck-afl afl.c trace-pc-guard ${AFL_RUNTIME} dl)
  add_library(wavecheck-afl-mutator MODULE afl_mutator.c)
  target_link_libraries(wavecheck-afl-mutator PRIVATE wavecheck_fuzz)
  # afl-fuzz exports its own symbols, which must not replace ours.
  target_link_options(wavecheck-afl-mutator PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(wavecheck-afl-mutator PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  install(TARGETS wavecheck-afl-mutator DESTINATION lib/wavecheck)
else()
  message(STATUS "No AFL++, or an instrumented build: building without --engine afl")
endif()
