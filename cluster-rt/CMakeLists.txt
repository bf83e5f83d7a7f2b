# Debian's plain mpicc may be another library's, so MPICH's is tried first.
find_program(MPI_C_COMPILER NAMES mpicc.mpich mpicc)
# The launcher is that of the same MPI: mpiexec.openmpi goes with mpicc.openmpi.
cmake_path(GET MPI_C_COMPILER PARENT_PATH mpi_folder)
cmake_path(GET MPI_C_COMPILER EXTENSION mpi_suffix)
find_program(MPIEXEC_EXECUTABLE NAMES mpiexec${mpi_suffix} mpiexec HINTS ${mpi_folder})
find_package(MPI 3.0 REQUIRED COMPONENTS C)
find_package(OpenCL REQUIRED)
find_package(OpenSSL 3.0 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# Everything that needs neither MPI nor OpenCL, so that its tests link neither.
add_library(acccluster-core STATIC
  comm/bound.c comm/colouring.c comm/cost.c comm/matching.c comm/pattern.c comm/shifts.c
  comm/sort.c comm/steps.c comm/trees.c comm/verify.c
  data/itinerary.c data/specialise.c data/subarray.c data/table.c
  plan/cases.c plan/chunks.c plan/contest.c plan/demand.c plan/dependence.c plan/directory.c
  plan/equation.c plan/fit.c plan/footprint.c plan/form.c plan/indices.c plan/interior.c
  plan/layout.c plan/merge.c plan/ordering.c plan/plan.c plan/planner.c plan/schedule.c
  plan/shares.c plan/split.c plan/summary.c plan/traffic.c
  device/command.c device/geometry.c device/tactics.c device/tuner.c
  support/blend.c support/box.c support/cache.c support/columns.c support/crew.c support/fatal.c
  support/fold.c support/format.c support/host.c support/memory.c support/print.c support/ranges.c
  support/reduce.c support/reserved.c support/settings.c support/threads.c support/window.c)
target_include_directories(acccluster-core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(acccluster-core PUBLIC _GNU_SOURCE)
target_compile_options(acccluster-core PUBLIC -fno-semantic-interposition)
target_link_libraries(acccluster-core PUBLIC m Threads::Threads)

# What runs on the program's side of a link. instrument-rt gives it another link and an observer.
add_library(acccluster-host OBJECT
  api/abi_check.c
  api/entry.c api/faults.c api/openacc_data.c api/openacc_devices.c api/openacc_memory.c
  api/openacc_queues.c api/process.c
  data/allocate.c data/attach.c data/bind.c data/block.c data/cargo.c data/coverage.c data/devices.c
  data/directives.c data/encode.c data/exchanges.c data/gather.c data/handles.c data/implicit.c
  data/inspect.c data/kernels.c data/launch.c data/ledger.c data/lookup.c data/mapping.c
  data/pipeline.c data/queues.c data/regions.c data/results.c data/rows.c data/runtime.c
  data/sections.c data/stats.c data/stream.c data/trace.c data/transfer.c data/tune.c)
target_link_libraries(acccluster-host PUBLIC acccluster-core PkgConfig::JANSSON Threads::Threads)

# For programs that call MPI themselves.
file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.c)
add_library(acccluster-mpi OBJECT ${mpi_sources} link/foreign.c link/node.c)
target_link_libraries(acccluster-mpi PUBLIC acccluster-core MPI::MPI_C PkgConfig::JANSSON)

# The executor, and the way to one on a server. acc-serve has both too.
add_library(acccluster-device STATIC
  device/builder.c device/conveyor.c device/copier.c device/copies.c device/device.c
  device/dispatch.c device/driver.c device/exchange.c device/executor.c device/journal.c
  device/parts.c device/probes.c device/program.c device/run.c device/spares.c device/staging.c
  device/store.c device/versions.c)
target_link_libraries(acccluster-device PUBLIC acccluster-core OpenCL::OpenCL)
add_library(acccluster-wire STATIC
  wire/address.c wire/convoy.c wire/frame.c wire/keys.c wire/line.c wire/protocol.c wire/stream.c
  wire/tls.c wire/wire.c)
target_link_libraries(acccluster-wire PUBLIC acccluster-core OpenSSL::SSL PkgConfig::JANSSON)

add_library(acccluster SHARED
  data/unobserved.c
  link/convoy.c link/courier.c link/direct.c link/endings.c link/engine.c link/last_thread.c
  link/launcher.c link/link.c link/messages.c link/mpi.c link/remote.c link/root.c link/waiting.c
  link/worker.c)
target_link_libraries(acccluster PRIVATE
  acccluster-host acccluster-mpi acccluster-device acccluster-wire)
acccluster_runtime(acccluster runtime api/exports.map)

# tools/cc gives these to programs.
set(ACCCLUSTER_MPI_INCLUDE_DIRS ${MPI_C_INCLUDE_DIRS} PARENT_SCOPE)
set(ACCCLUSTER_MPI_LIBRARIES ${MPI_C_LIBRARIES} PARENT_SCOPE)
