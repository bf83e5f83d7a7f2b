find_package(SQLite3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(advisor-algebra STATIC cover.c formula.c inequalities.c section.c)
target_include_directories(advisor-algebra INTERFACE .)
target_link_libraries(advisor-algebra PUBLIC acccluster-core)

add_executable(acc-advise
  main.c text.c
  database.c facts.c program.c ranks.c recording.c
  calls.c expressions.c message_ranges.c message_types.c messages.c model.c notation.c
  statements.c tokens.c variables.c
  family.c grid.c price.c proof.c subarray.c validate.c
  batch.c fit.c hoist.c missing.c move.c narrow.c observe.c picture.c transfers.c view.c
  patch.c rewrite.c
  correctness.c hint.c hint_findings.c hints.c legs.c replay.c survey.c
  drawing.c escape.c format.c format_json.c format_page.c format_sarif.c format_text.c wording.c)
target_link_libraries(acc-advise PRIVATE advisor-algebra PkgConfig::JANSSON SQLite::SQLite3)
set(style ${CMAKE_CURRENT_SOURCE_DIR}/page.css)
set_source_files_properties(format_page.c PROPERTIES
  COMPILE_DEFINITIONS PAGE_STYLE="${style}" OBJECT_DEPENDS ${style})

install(TARGETS acc-advise RUNTIME DESTINATION bin)
