find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(unit-support STATIC interpret.c sketch.c)
target_link_libraries(unit-support PUBLIC acccluster-core PkgConfig::CMOCKA)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME)
  string(REPLACE _test.c "" name ${name})
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE unit-support)
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()

target_link_libraries(byteset_test PRIVATE acccluster-shadow)
target_link_libraries(cover_test PRIVATE advisor-algebra)
target_link_libraries(formula_test PRIVATE advisor-algebra)
target_sources(datatypes_test PRIVATE ${PROJECT_SOURCE_DIR}/cluster-rt/mpi/datatypes.c)
target_include_directories(datatypes_test SYSTEM PRIVATE ${ACCCLUSTER_MPI_INCLUDE_DIRS})
target_link_libraries(datatypes_test PRIVATE ${ACCCLUSTER_MPI_LIBRARIES})
target_link_libraries(sharing_test PRIVATE serve-rules)
target_sources(turns_test PRIVATE ${PROJECT_SOURCE_DIR}/tools/serve/turns.c)
target_link_libraries(turns_test PRIVATE serve-rules)
target_sources(frames_test PRIVATE ${PROJECT_SOURCE_DIR}/tools/serve/vetting.c
  ${PROJECT_SOURCE_DIR}/cluster-rt/wire/frame.c ${PROJECT_SOURCE_DIR}/cluster-rt/wire/protocol.c
  ${PROJECT_SOURCE_DIR}/cluster-rt/wire/wire.c)
target_link_libraries(frames_test PRIVATE serve-rules acccluster-wire)
target_compile_options(frames_test PRIVATE ${ACCCLUSTER_SANITIZERS})
target_link_options(frames_test PRIVATE ${ACCCLUSTER_SANITIZERS})
target_link_libraries(shadow_test PRIVATE acccluster-shadow)
target_link_libraries(runtime_test PRIVATE acccluster)
# Its launcher refuses root, and more ranks than cores.
set(for_open_mpi
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1)
foreach(schedule cpu gpu)
  add_test(NAME runtime-3-ranks-${schedule}
    COMMAND ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:runtime_test>)
  set_tests_properties(runtime-3-ranks-${schedule} PROPERTIES TIMEOUT 300
    ENVIRONMENT "ACCCLUSTER_SPLIT=always;ACCCLUSTER_SCHEDULE=${schedule};${for_open_mpi}")
endforeach()

# tests/lit/fuzz builds this itself, with Clang. The target gives scripts/lint its flags.
add_library(pattern-fuzzer OBJECT EXCLUDE_FROM_ALL ../lit/fuzz/Inputs/pattern.c)
target_include_directories(pattern-fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tools/comm)
target_link_libraries(pattern-fuzzer PRIVATE acccluster-core)

# PoCL's LLVM replaces a thread's signal stack, which ASan would then try to unmap.
set(sanitizer_options "ASAN_OPTIONS=set:use_sigaltstack=0:quarantine_size_mb=16"
  "LSAN_OPTIONS=set:suppressions='${PROJECT_SOURCE_DIR}/tests/leaks.supp'")
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT_MODIFICATION "${sanitizer_options}")
