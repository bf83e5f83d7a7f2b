find_package(SQLite3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(advisor-algebra STATIC
  algebra/formula.c algebra/inequalities.c base/pool.c model/cover.c model/section.c)
target_include_directories(advisor-algebra PUBLIC .)
target_link_libraries(advisor-algebra PUBLIC acccluster-core)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
get_target_property(algebra_sources advisor-algebra SOURCES)
list(REMOVE_ITEM sources ${algebra_sources})
add_executable(acc-advise main.c ${sources})
target_link_libraries(acc-advise PRIVATE
  advisor-algebra tools-common PkgConfig::JANSSON SQLite::SQLite3)
set(style ${CMAKE_CURRENT_SOURCE_DIR}/report/page.css)
set_source_files_properties(report/format_page.c PROPERTIES
  COMPILE_DEFINITIONS PAGE_STYLE="${style}" OBJECT_DEPENDS ${style})

install(TARGETS acc-advise RUNTIME DESTINATION bin)
