# What `cmake --install` and the Debian package hold. core/support/install.c knows this layout.
include(GNUInstallDirs)

set_target_properties(wavecheck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wavecheck DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/validate DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/seeds ${PROJECT_SOURCE_DIR}/crashes
                  ${PROJECT_SOURCE_DIR}/nightly ${PROJECT_SOURCE_DIR}/examples
        DESTINATION share/wavecheck OPTIONAL USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/.github/workflows/nightly.yml
        DESTINATION share/wavecheck/nightly)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/doc/wavecheck)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/wavecheck)
foreach(name wavecheck validate)
  install(FILES ${PROJECT_SOURCE_DIR}/packaging/completion.sh
          DESTINATION share/bash-completion/completions RENAME ${name})
endforeach()
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/packaging/man-pages.sh\"
                              \"$<TARGET_FILE:wavecheck>\" \"${PROJECT_BINARY_DIR}/man1\"
                              COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 DESTINATION ${CMAKE_INSTALL_MANDIR})

string(REGEX MATCH "^[0-9]+" llvm_major ${LLVM_VERSION})
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "wavecheck maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fuzzer and translation validator for LLVM and AMDGPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "wavecheck proves or refutes that LLVM's passes and its AMDGPU back end keep
the meaning of a program, and fuzzes them for cases where they do not.
It needs no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The programs opt and llc expand default<O2> and resume from MIR.
# dpkg-shlibdeps can miss the library, which it reaches through a link of the -dev package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-${llvm_major}, libllvm${llvm_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "afl++, graphviz")
include(CPack)
