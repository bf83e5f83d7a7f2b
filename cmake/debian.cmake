# `cpack` makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian-staging.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The acccluster project")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A Clang plugin turns the loops of an unchanged OpenACC C program into OpenCL
kernels, and a runtime spreads them over MPI ranks. With it come an advisor for
data directives, a scheduler of messages, and a server that shares a device.")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# dpkg-shlibdeps finds the libraries that are linked. These are run or loaded, and acc-cc gives
# programs MPI's header and library.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(mpi mpich libmpich-dev)
if(ACCCLUSTER_MPI_LIBRARIES MATCHES "openmpi")
  set(mpi openmpi-bin libopenmpi-dev)
endif()
list(GET mpi 0 launcher)
set(depends "pocl-opencl-icd | opencl-icd" ${launcher})
if(ACCCLUSTER_COMPILER)
  # Two packages have a file named libLLVM.so.22.1, and dpkg-shlibdeps asks either at random.
  list(APPEND depends clang-22 libllvm22 ${mpi})
  set(CPACK_ACCCLUSTER_LLVM_LIBDIR ${ACCCLUSTER_LLVM_LIBDIR})
else()
  set(CPACK_DEBIAN_PACKAGE_NAME acccluster-runtime)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS acccluster)
endif()
list(REMOVE_DUPLICATES depends)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
