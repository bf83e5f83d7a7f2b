cmake_minimum_required(VERSION 3.25)

project(acccluster VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "OpenACC C on OpenCL devices and MPI ranks")

option(ACCCLUSTER_COMPILER "Build the Clang plugin and acc-cc, which need LLVM 22" ON)
option(ACCCLUSTER_TESTS "Build the unit tests, which need cmocka" ON)
option(ACCCLUSTER_SANITIZE "Build the runtime and the tools with ASan and UBSan" OFF)

if(ACCCLUSTER_COMPILER)
  # The plugin needs Clang anyway, and it gets through LLVM's headers in half the time of GCC.
  if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
    find_program(ACCCLUSTER_CLANGXX clang++-22)
    if(ACCCLUSTER_CLANGXX)
      set(CMAKE_CXX_COMPILER ${ACCCLUSTER_CLANGXX})
    endif()
  endif()
  find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config)
  if(NOT LLVM_CONFIG)
    message(FATAL_ERROR "The plugin needs LLVM 22, and there is no llvm-config-22. To build all "
                        "but the compiler, configure with -DACCCLUSTER_COMPILER=OFF")
  endif()
  enable_language(CXX)
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions guard against wrong answers, so they stay on.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O1")

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror)
include(cmake/sanitizers.cmake)

# The build tree has the installed layout.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
include_directories(include)
include(cmake/libraries.cmake)

add_subdirectory(cluster-rt)
add_subdirectory(instrument-rt)
add_subdirectory(tools/common)
add_subdirectory(tools/advisor)
add_subdirectory(tools/comm)
add_subdirectory(tools/serve)
if(ACCCLUSTER_COMPILER)
  add_subdirectory(passes)
  add_subdirectory(tools/cc)
endif()
if(ACCCLUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(bench)
endif()

include(cmake/install.cmake)
include(cmake/debian.cmake)
