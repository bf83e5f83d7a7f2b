find_package(OpenSSL 3.0 REQUIRED)

# What has no input, output or clock, so that tests can play it.
add_library(serve-rules STATIC admission.c banker.c vetting.c)
target_include_directories(serve-rules PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(serve-rules PUBLIC acccluster-core)

add_executable(acc-serve
  main.c options.c keygen.c status.c
  server.c listener.c session.c relay.c registry.c table.c
  worker.c tenancy.c turns.c chosen.c)
target_link_libraries(acc-serve PRIVATE serve-rules tools-common acccluster-device acccluster-wire)

install(TARGETS acc-serve RUNTIME DESTINATION bin)
