cmake_minimum_required(VERSION 3.20)
project(Jibe VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(JIBE_WERROR "Treat compiler warnings as errors" OFF)
set(JIBE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
                    $<$<BOOL:${JIBE_WERROR}>:-Werror>)
if(JIBE_SANITIZE)
  add_compile_options(-fsanitize=${JIBE_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${JIBE_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Each folder adds its sources to these objects. The shared library is made of them, and so are the
# tests that reach below the public API.
add_library(jibe_objects OBJECT)
target_include_directories(jibe_objects PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(jibe_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)

add_subdirectory(jit)
add_subdirectory(targets)
foreach(folder core registry modules retarget dispatch modes formulas export ops)
  add_subdirectory(src/${folder})
endforeach()

add_library(jibe SHARED)
target_include_directories(jibe PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(jibe PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(jibe PRIVATE jibe_objects)
target_link_options(jibe PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                                 LINKER:-Bsymbolic-functions)
# Threads that have used Jibe run its code when they exit, so it must stay mapped.
target_link_options(jibe PRIVATE LINKER:-z,nodelete)

# What compiled code calls, for libraries that are built ahead of time. It lies beside libjibe.
add_library(jibe_runtime STATIC
            "$<FILTER:$<TARGET_OBJECTS:jibe_objects>,INCLUDE,objects.dir/[./]*jit/(runtime|support)/>")
set_target_properties(jibe_runtime PROPERTIES LINKER_LANGUAGE C
                                              ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(jibe_runtime jibe_objects)
add_dependencies(jibe jibe_runtime)

include(cmake/JibePlugin.cmake)
add_subdirectory(targets/custom_cpu)
add_subdirectory(src/cli)
add_subdirectory(examples)
if(SKBUILD)
  add_subdirectory(src/python)
else()
  include(cmake/Install.cmake)
endif()

option(JIBE_BUILD_TESTS "Build the tests, which need Check, and the benchmark" ON)
if(JIBE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
