find_package(PkgConfig REQUIRED)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

add_executable(acc-comm
  main.c options.c problem.c
  document.c input.c json_text.c report.c save.c
  command.c scanner.c selection.c
  emit.c layout.c parts.c
  editor.c server.c)
target_link_libraries(acc-comm PRIVATE
  acccluster-core tools-common PkgConfig::JANSSON PkgConfig::MICROHTTPD)
target_compile_definitions(acc-comm PRIVATE SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB templates CONFIGURE_DEPENDS targets/*)
file(GLOB page CONFIGURE_DEPENDS page/*)
set_source_files_properties(emit.c PROPERTIES OBJECT_DEPENDS "${templates}")
set_source_files_properties(server.c PROPERTIES OBJECT_DEPENDS "${page}")

install(TARGETS acc-comm RUNTIME DESTINATION bin)
