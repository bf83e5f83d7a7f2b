# What is installed besides the targets. No installed file names the prefix, so the tree can move.
include(CMakePackageConfigHelpers)

# The build tree has the headers too. GCC's own openacc.h, whose constants differ, comes before
# /usr/include whatever the flags, so flags name a folder with a second copy.
function(acccluster_header header folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  configure_file(${header} ${folder} COPYONLY)
  install(FILES ${header} DESTINATION ${folder})
endfunction()
acccluster_header(include/openacc.h include)
acccluster_header(include/openacc.h include/acccluster/openacc)
acccluster_header(include/acccluster/abi.h include/acccluster)

install(DIRECTORY docs/man/ DESTINATION share/man/man1 FILES_MATCHING PATTERN *.1)
install(DIRECTORY docs/man/ DESTINATION share/man/man7 FILES_MATCHING PATTERN *.7)
install(FILES README.md DESTINATION share/doc/acccluster)
install(DIRECTORY docs examples DESTINATION share/doc/acccluster
  PATTERN man EXCLUDE PATTERN .* EXCLUDE)
install(SCRIPT cmake/manual.cmake)

function(acccluster_pkg_config name description plugin_flags libraries)
  set(flags "")
  if(ACCCLUSTER_COMPILER)
    set(flags "-fplugin=\${libdir}/acccluster.so -D_OPENACC=202211 ${plugin_flags}")
  endif()
  configure_file(cmake/acccluster.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION lib/pkgconfig)
endfunction()
acccluster_pkg_config(acccluster "${PROJECT_DESCRIPTION}" "" -lacccluster)
acccluster_pkg_config(acccluster-instrument "Records an OpenACC program's transfers for acc-advise"
  -fplugin-arg-acccluster-instrument "-lacccluster-instrument -lm")

set(package ${PROJECT_BINARY_DIR}/package/acccluster-config)
configure_file(cmake/acccluster-config.cmake.in ${package}.cmake @ONLY)
write_basic_package_version_file(${package}-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${package}.cmake ${package}-version.cmake DESTINATION lib/cmake/acccluster)
install(EXPORT runtimes NAMESPACE acccluster:: FILE acccluster-runtimes.cmake
  DESTINATION lib/cmake/acccluster)

# Last, once the libraries are in place.
install(SCRIPT cmake/ldconfig.cmake)
