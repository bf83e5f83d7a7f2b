# bench/run builds the programs. This one times the runtime's insides, so it is built with them.
add_executable(planner-bench planner.c ${PROJECT_SOURCE_DIR}/tests/unit/sketch.c)
target_include_directories(planner-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_compile_options(planner-bench PRIVATE -Wno-unknown-pragmas)
target_link_libraries(planner-bench PRIVATE acccluster-core)
set_target_properties(planner-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# It checks the plans that it times. The test does not look at the times.
add_test(NAME planner-bench COMMAND planner-bench)

add_executable(scheduler-bench scheduler.c)
target_compile_options(scheduler-bench PRIVATE -Wno-unknown-pragmas)
target_link_libraries(scheduler-bench PRIVATE acccluster-core)
set_target_properties(scheduler-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME scheduler-bench COMMAND scheduler-bench)
