# `cmake --install` and the Debian package. The wheel has a layout of its own, in src/python.
# Nothing that is installed names the prefix, so the whole tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set_target_properties(jibe PROPERTIES VERSION ${PROJECT_VERSION})
set_target_properties(jibe_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

install(TARGETS jibe EXPORT JibeTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS jibe_cli EXPORT JibeTargets)
install(TARGETS jibe_fft jibe_llvm jibe_runtime jibe_target_custom_cpu
        DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY include/jibe TYPE INCLUDE)
install(FILES docs/jibe.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/jibe PATTERN jibe.1 EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/jibe RENAME copyright)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Jibe)
set_target_properties(jibe_cli PROPERTIES EXPORT_NAME cli)
install(EXPORT JibeTargets NAMESPACE Jibe:: DESTINATION ${package_dir})
write_basic_package_version_file(package/JibeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/JibeConfig.cmake cmake/JibePlugin.cmake
              ${PROJECT_BINARY_DIR}/package/JibeConfigVersion.cmake DESTINATION ${package_dir})

configure_file(cmake/jibe.pc.in package/jibe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/jibe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME jibe)
set(CPACK_PACKAGE_CONTACT "The Jibe authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "just-in-time compiler for numeric kernels")
set(CPACK_PACKAGE_DESCRIPTION "The library, its C headers and the jibe command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "liblapacke, libopenblas0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, gcc | c-compiler, libc6-dev") # for `jibe build`
include(CPack)
