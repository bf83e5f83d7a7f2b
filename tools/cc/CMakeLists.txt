add_executable(acc-cc command.c link.c main.c)
target_compile_definitions(acc-cc PRIVATE CLANG="${CLANG}")
add_dependencies(acc-cc plugin acccluster-passes acccluster-link acccluster acccluster-instrument)
