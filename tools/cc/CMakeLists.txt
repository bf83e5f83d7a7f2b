add_executable(acc-cc command.c main.c)
target_compile_definitions(acc-cc PRIVATE CLANG="${CLANG}")
add_dependencies(acc-cc plugin acccluster)
