# Runs at installation. The sources are not installed, so the manual's links to them become paths.
file(GLOB pages "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/doc/acccluster/docs/*.md")
set(folders "bench|cluster-rt|cmake|include|instrument-rt|passes|scripts|tests|tools")
foreach(page IN LISTS pages)
  file(READ "${page}" text)
  string(REGEX REPLACE "\\[([^][]+)\\]\\(\\.\\./((${folders})[^)]*)\\)" "\\1 (in the sources: `\\2`)"
    text "${text}")
  file(WRITE "${page}" "${text}")
endforeach()
