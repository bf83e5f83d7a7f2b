add_library(tools-common STATIC fail.c option.c)
target_include_directories(tools-common PUBLIC ..)
target_compile_definitions(tools-common PRIVATE RELEASE="${PROJECT_VERSION}")
