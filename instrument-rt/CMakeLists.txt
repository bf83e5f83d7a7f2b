find_package(SQLite3 REQUIRED)

# The part with no global state, which the unit tests link.
add_library(acccluster-shadow STATIC
  boxes.c byteset.c cohorts.c notes.c shadow.c signature.c steps.c)
target_include_directories(acccluster-shadow PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(acccluster-shadow PUBLIC acccluster-core)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.sql)
file(READ schema.sql schema HEX)
string(REGEX REPLACE "(..)" "0x\\1," schema ${schema})
file(CONFIGURE OUTPUT schema.inc CONTENT "${schema}\n")

# With weak references to MPI, only a program that calls MPI loads it. MPICH would otherwise take
# over signals that the recorder needs.
add_custom_command(OUTPUT weak_mpi.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:acccluster-mpi> -o weak_mpi.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard -W "*MPI_*" -W "ompi_*" weak_mpi.o
  DEPENDS acccluster-mpi $<TARGET_OBJECTS:acccluster-mpi> COMMAND_EXPAND_LISTS VERBATIM)

# It takes the place of libacccluster, and needs neither MPI nor OpenCL.
add_library(acccluster-instrument SHARED
  accesses.c conflicts.c database.c destination.c executor.c guard.c host.c invocation.c kernels.c
  lifetime.c messages.c objects.c observer.c pieces.c points.c rows.c save_arrays.c save_program.c
  sites.c survey.c uses.c weak_mpi.o
  ${PROJECT_SOURCE_DIR}/cluster-rt/link/launcher.c ${PROJECT_SOURCE_DIR}/cluster-rt/link/waiting.c)
target_include_directories(acccluster-instrument PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(acccluster-instrument PRIVATE -ftls-model=initial-exec)
target_link_libraries(acccluster-instrument PRIVATE
  acccluster-host acccluster-shadow SQLite::SQLite3 ${CMAKE_DL_LIBS})
acccluster_runtime(acccluster-instrument instrument-runtime exports.map)
