add_executable(acc-comm
  main.c options.c
  document.c input.c report.c save.c
  command.c scanner.c selection.c
  emit.c layout.c parts.c)
target_link_libraries(acc-comm PRIVATE acccluster-core PkgConfig::JANSSON)
target_compile_definitions(acc-comm PRIVATE SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB templates CONFIGURE_DEPENDS targets/*)
set_source_files_properties(emit.c PROPERTIES OBJECT_DEPENDS "${templates}")

install(TARGETS acc-comm RUNTIME DESTINATION bin)
