cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(acccluster 0.1 REQUIRED ${PARTS})

add_executable(devices devices.c)
target_link_libraries(devices PRIVATE acccluster::runtime)

if(acccluster_compiler_FOUND)
  # A second folder may look for it too.
  find_package(acccluster REQUIRED)
  add_executable(squares ../squares.c)
  target_link_libraries(squares PRIVATE acccluster::acccluster)
  add_executable(recorder ../squares.c)
  target_link_libraries(recorder PRIVATE acccluster::instrument)
endif()
