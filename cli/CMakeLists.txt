# Each cmd_NAME.c defines `const Command command_NAME`, and is listed here by its file name.
file(GLOB sources CONFIGURE_DEPENDS *.c)
set(commands "")
foreach(source ${sources})
  if(source MATCHES "/cmd_([a-z_]+)\\.c$")
    string(APPEND commands "COMMAND(${CMAKE_MATCH_1})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")

add_executable(wavecheck ${sources})
target_include_directories(wavecheck PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wavecheck PRIVATE wavecheck_fuzz)
add_custom_command(TARGET wavecheck POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink wavecheck
                           ${PROJECT_BINARY_DIR}/validate)

# Lets install_find() reach seeds/ and the other data from the build folder.
foreach(folder ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/tests)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR} ${folder}/source SYMBOLIC)
endforeach()
