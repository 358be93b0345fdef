# The extension, and the layout of the wheel. scikit-build-core adds the Python files.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)

Python_add_library(
  _core MODULE WITH_SOABI
  extension/arrays.c
  extension/binding.c
  extension/block.c
  extension/call.c
  extension/classes.c
  extension/collections.c
  extension/container.c
  extension/context_layer.c
  extension/core.c
  extension/dtypes.c
  extension/encoded.c
  extension/errors.c
  extension/fake_array.c
  extension/fixed_dicts.c
  extension/foreign.c
  extension/gil.c
  extension/handler.c
  extension/interop.c
  extension/lend.c
  extension/mode.c
  extension/module.c
  extension/named_tuple.c
  extension/operator.c
  extension/plain_numbers.c
  extension/print.c
  extension/registry.c
  extension/scope.c
  extension/signals.c
  extension/target.c
  extension/threads.c
  extension/to_python.c
  extension/ufunc.c
  extension/watchlist.c)
target_link_libraries(_core PRIVATE jibe m Python::NumPy)
target_compile_definitions(_core PRIVATE PACKAGE_VERSION="${PROJECT_VERSION}")

# A warm call crosses several of these files and makes several calls into libraries.
set_target_properties(_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
target_compile_options(_core PRIVATE -fno-plt)

set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(jibe_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
set_target_properties(jibe_target_custom_cpu PROPERTIES INSTALL_RPATH $ORIGIN)

add_custom_target(jibe_wheel DEPENDS _core jibe_cli jibe_target_custom_cpu)
install(TARGETS _core DESTINATION jibe COMPONENT wheel)
install(TARGETS jibe_fft jibe_llvm jibe_runtime jibe_target_custom_cpu
        DESTINATION jibe/lib COMPONENT wheel)
install(TARGETS jibe LIBRARY DESTINATION jibe/lib COMPONENT wheel NAMELINK_SKIP)

# A wheel holds no symbolic links, so -ljibe finds a linker script.
file(GENERATE OUTPUT libjibe.so CONTENT "INPUT($<TARGET_SONAME_FILE_NAME:jibe>)\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libjibe.so DESTINATION jibe/lib COMPONENT wheel)
install(TARGETS jibe_cli DESTINATION jibe/bin COMPONENT wheel)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION jibe COMPONENT wheel)
