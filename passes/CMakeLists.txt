foreach(query version includedir libdir bindir has-rtti)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT llvm_version MATCHES "^22\\.")
  message(FATAL_ERROR "The plugin needs LLVM 22, but ${LLVM_CONFIG} is ${llvm_version}. To build all "
                      "but the compiler, configure with -DACCCLUSTER_COMPILER=OFF")
endif()
find_library(LLVM_LIBRARY LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_LIBRARY clang-cpp PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_program(CLANG clang PATHS ${llvm_bindir} NO_DEFAULT_PATH REQUIRED)
set(ACCCLUSTER_LLVM_LIBDIR ${llvm_libdir} PARENT_SCOPE)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
include_directories(.)
include_directories(SYSTEM ${llvm_includedir})
link_libraries(${LLVM_LIBRARY})
add_compile_options(-fno-exceptions)
if(NOT llvm_has-rtti STREQUAL "YES")
  add_compile_options(-fno-rtti)
endif()

file(GLOB stage_sources CONFIGURE_DEPENDS driver/*.cpp instrument/*.cpp outline/*.cpp analysis/*.cpp
     schedule/*.cpp opencl/*.cpp forms/*.cpp)
add_library(stages OBJECT abi_check.cpp kernel.cpp nodes.cpp roots.cpp simplify.cpp ${stage_sources})

file(GLOB frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(plugin MODULE ${frontend_sources})
target_link_libraries(plugin PRIVATE stages ${CLANG_LIBRARY})
# ldconfig looks only at files named lib*, and indexes them by their SONAMEs. So acccluster.so is a
# link to such a file, and Clang finds that bare name in /usr/local/lib.
set_target_properties(plugin PROPERTIES OUTPUT_NAME acccluster-plugin)
target_link_options(plugin PRIVATE LINKER:-soname,acccluster.so)
set(plugin_link ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/acccluster.so)
add_custom_command(TARGET plugin POST_BUILD BYPRODUCTS ${plugin_link} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:plugin> ${plugin_link})

add_library(acccluster-passes MODULE opt/plugin.cpp)
set_target_properties(acccluster-passes PROPERTIES PREFIX "")
target_link_libraries(acccluster-passes PRIVATE stages)

add_library(host-check OBJECT host_check.cpp)
foreach(target plugin acccluster-passes)
  target_link_libraries(${target} PRIVATE host-check)
  target_link_options(${target} PRIVATE LINKER:-z,initfirst)
  acccluster_limit_exports(${target} exports.map)
endforeach()

# Only acc-cc runs it, so it lives beside the plugin.
add_executable(acccluster-link linker/main.cpp)
set_target_properties(acccluster-link PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(acccluster-link PRIVATE stages)

# For tests/lit/fuzz: the plugin, with the sanitizers in the parser of directives.
if(ACCCLUSTER_SANITIZE)
  add_library(plugin-sanitized MODULE frontend/extension.cpp frontend/pragma.cpp frontend/tokens.cpp
    "$<FILTER:$<TARGET_OBJECTS:plugin>,EXCLUDE,frontend/(extension|pragma|tokens)\\.|cmake_pch>")
  target_compile_options(plugin-sanitized PRIVATE ${ACCCLUSTER_SANITIZERS} -fno-sanitize=vptr -O0 -g1)
  target_link_libraries(plugin-sanitized PRIVATE stages ${CLANG_LIBRARY})
  add_dependencies(plugin-sanitized plugin)
endif()

install(TARGETS plugin acccluster-passes acccluster-link DESTINATION lib)
install(FILES ${plugin_link} DESTINATION lib)

# Parsing these is most of the time that a file takes, in the compiler and in clang-tidy.
target_precompile_headers(stages PRIVATE
  <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/IR/IRBuilder.h>
  <llvm/IR/Module.h> <llvm/Support/FormatVariadic.h>
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ScalarEvolutionExpressions.h>
  <llvm/Analysis/ValueTracking.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/PassManager.h>)
target_precompile_headers(plugin PRIVATE
  <llvm/ADT/MapVector.h> <clang/AST/StmtOpenACC.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h>)
