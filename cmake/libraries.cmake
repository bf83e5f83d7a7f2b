# How the shared libraries are linked.

set(abi_header ${PROJECT_SOURCE_DIR}/include/acccluster/abi_check.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${abi_header})
file(STRINGS ${abi_header} ACCCLUSTER_ABI_VERSION REGEX "^#define ACC_ABI_VERSION ")
string(REGEX MATCH "[0-9]+" ACCCLUSTER_ABI_VERSION "${ACCCLUSTER_ABI_VERSION}")

# An MPI or an LLVM outside the loader's path is still found after installing.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The target exports only the names in `map`, a file in the current folder.
function(acccluster_limit_exports target map)
  set(map ${CMAKE_CURRENT_SOURCE_DIR}/${map})
  target_link_options(${target} PRIVATE -Xlinker --version-script=${map})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map})
endfunction()

# Links and installs one of the two runtimes, which CMake projects know as acccluster::NAME.
function(acccluster_runtime target name map)
  acccluster_limit_exports(${target} ${map})
  # nodelete: exit handlers and the executor's thread must outlive a dlclose.
  target_link_options(${target} PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES SOVERSION ${ACCCLUSTER_ABI_VERSION} EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT runtimes LIBRARY DESTINATION lib
    INCLUDES DESTINATION include/acccluster/openacc)
endfunction()
