# The provider: a private library that holds pocketfft. provider.h says why.

# Debian 12 has no package of pocketfft alone, but gemmi-dev installs its one header.
find_path(POCKETFFT_INCLUDE_DIR pocketfft_hdronly.h PATH_SUFFIXES pocketfft gemmi/third_party
          REQUIRED DOC "The folder that holds pocketfft_hdronly.h")

add_library(jibe_fft MODULE provider.cpp)
set_target_properties(jibe_fft PROPERTIES PREFIX "" CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(jibe_fft PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(jibe_fft SYSTEM PRIVATE ${POCKETFFT_INCLUDE_DIR})
target_link_options(jibe_fft PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

target_sources(jibe_objects PRIVATE transform.c)
add_library(needs_fft INTERFACE)
add_dependencies(needs_fft jibe_fft)
target_link_libraries(jibe_objects INTERFACE needs_fft)
