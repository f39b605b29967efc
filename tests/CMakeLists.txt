pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LIT NAMES lit.py llvm-lit lit HINTS ${LLVM_BINDIR}/../build/utils/lit ${LLVM_BINDIR}
             REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC wavecheck_fuzz PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC WAVECHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               WAVECHECK_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                               LLVM_INCLUDE_DIR="${LLVM_INCLUDEDIR}")

# One cmocka program for each unit/NAME.c.
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE test_support)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()

# These go through many cases, and other tests take the same code through the sanitizers.
set_tests_properties(unit/soundness unit/table_changes PROPERTIES DISABLED ${WAVECHECK_SANITIZE})

# One lit run for each folder lit/NAME.
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true lit/*)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME)
  if(IS_DIRECTORY ${suite})
    add_test(NAME lit/${name}
             COMMAND ${Python3_EXECUTABLE} ${LIT} -sv -j1 --param build=${PROJECT_BINARY_DIR}
                     --param llvm=${LLVM_BINDIR} --param sanitized=${WAVECHECK_SANITIZE} ${suite})
  endif()
endforeach()
