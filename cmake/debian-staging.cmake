# CPack runs this on the package's files, before it packs them.
set(root ${CPACK_TEMPORARY_DIRECTORY})
set(prefix ${CPACK_PACKAGING_INSTALL_PREFIX})

file(GLOB pages ${root}${prefix}/share/man/*/*)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)

# Clang looks for a plugin with a bare name beside its own libraries.
if(CPACK_ACCCLUSTER_LLVM_LIBDIR)
  set(folder ${CPACK_ACCCLUSTER_LLVM_LIBDIR})
  file(RELATIVE_PATH plugin ${folder} ${prefix}/lib/acccluster.so)
  set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})
  file(MAKE_DIRECTORY ${root}${folder})
  file(CREATE_LINK ${plugin} ${root}${folder}/acccluster.so SYMBOLIC)
endif()
