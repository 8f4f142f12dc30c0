# cmake -DFOLDER=core/infer -DUSES="core/dims;core/graph" -P CheckIncludes.cmake
# Fails if FOLDER includes a folder outside USES, or if core/ includes what is not portable or small.

cmake_minimum_required(VERSION 4.4)

set(not_in_core "^(thread|future|filesystem|fstream|iostream|sstream|regex|format|unistd\\.h)$")
string(APPEND not_in_core "|^(hwy|sys|emscripten|CLI)[/.]")

file(GLOB_RECURSE files RELATIVE ${CMAKE_SOURCE_DIR} ${FOLDER}/*.cc ${FOLDER}/*.h)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include")
  foreach(include IN LISTS includes)
    if(include MATCHES "^#include \"([^/\"]+/[^/\"]+)")
      if(NOT CMAKE_MATCH_1 STREQUAL FOLDER AND NOT CMAKE_MATCH_1 IN_LIST USES)
        message(SEND_ERROR "${file}: ${FOLDER} may not include ${CMAKE_MATCH_1}")
      endif()
    elseif(FOLDER MATCHES "^core/" AND include MATCHES "^#include <([^>]+)>")
      set(header ${CMAKE_MATCH_1})
      if(header MATCHES ${not_in_core})
        message(SEND_ERROR "${file}: core/ may not include <${header}>")
      endif()
    endif()
  endforeach()
endforeach()
