add_executable(acc-cc command.c contents.c link.c main.c mismatch.c)
target_link_libraries(acc-cc PRIVATE tools-common)
# Each list becomes C strings with a comma after each.
list(TRANSFORM ACCCLUSTER_MPI_INCLUDE_DIRS REPLACE "^(.+)$" "\"\\1\"," OUTPUT_VARIABLE mpi_folders)
list(TRANSFORM ACCCLUSTER_MPI_LIBRARIES REPLACE "^(.+)$" "\"\\1\"," OUTPUT_VARIABLE mpi_libraries)
list(JOIN mpi_folders "" mpi_folders)
list(JOIN mpi_libraries "" mpi_libraries)
target_compile_definitions(acc-cc PRIVATE
  CLANG="${CLANG}" MPI_FOLDERS=${mpi_folders} MPI_LIBRARIES=${mpi_libraries})
add_dependencies(acc-cc plugin acccluster-passes acccluster-link acccluster acccluster-instrument)

install(TARGETS acc-cc RUNTIME DESTINATION bin)
