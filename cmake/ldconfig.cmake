# Runs at the end of an install. The loader finds a library in /usr/local/lib only in its cache.
if("$ENV{DESTDIR}" STREQUAL "" AND CMAKE_INSTALL_PREFIX MATCHES "^/usr(/local)?/?$")
  execute_process(COMMAND /sbin/ldconfig RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(WARNING "Run ldconfig as root, so that the plugin and the runtime are found")
  endif()
endif()
