# AddressSanitizer and UndefinedBehaviorSanitizer, for some tests always and for all with the option.
set(ACCCLUSTER_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)
if(NOT ACCCLUSTER_SANITIZE)
  unset(ACCCLUSTER_SANITIZER_LIBRARY CACHE)
  return()
endif()

# GCC has a library for each sanitizer, and only one of the two writes its reports to a file.
if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "ACCCLUSTER_SANITIZE needs Clang: add -DCMAKE_C_COMPILER=clang-22")
endif()
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.asan-x86_64.so
  OUTPUT_VARIABLE sanitizer_library OUTPUT_STRIP_TRAILING_WHITESPACE)
set(ACCCLUSTER_SANITIZER_LIBRARY ${sanitizer_library} CACHE INTERNAL "Linked into lit's programs")
cmake_path(GET ACCCLUSTER_SANITIZER_LIBRARY PARENT_PATH sanitizer_folder)

# Only the C code: the C++ is loaded into Clang, which has no sanitizer.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C>:${ACCCLUSTER_SANITIZERS};-O1;-g1;-fno-omit-frame-pointer>")
add_link_options(
  "$<$<LINK_LANGUAGE:C>:${ACCCLUSTER_SANITIZERS};-shared-libsan;LINKER:-rpath,${sanitizer_folder}>")
