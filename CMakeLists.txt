cmake_minimum_required(VERSION 3.20)
project(wavecheck VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -g1)
endif()

option(WAVECHECK_WERROR "Treat warnings as errors" OFF)
option(WAVECHECK_SANITIZE "Build with ASan and UBSan, and verify each wave program" OFF)
option(WAVECHECK_TESTS "Build the tests" OFF)

include(cmake/Dependencies.cmake)

add_compile_definitions(_GNU_SOURCE WAVECHECK_VERSION="${PROJECT_VERSION}")
# The executor computes floats with the host's, which must not be fused.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat=2 -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR})
if(WAVECHECK_WERROR)
  add_compile_options(-Werror)
endif()
if(WAVECHECK_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(WAVECHECK_VERIFY)
endif()

add_subdirectory(core)
add_subdirectory(validator)
add_subdirectory(fuzz)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(WAVECHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
