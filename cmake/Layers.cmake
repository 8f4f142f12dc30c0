# The library of one source folder, and the check on what it includes.

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cc CONTENT "")
add_library(shapewright_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cc)
target_link_libraries(shapewright_precompiled PRIVATE shapewright_fmt)
shapewright_precompile(shapewright_precompiled ${SHAPEWRIGHT_STANDARD_HEADERS} <fmt/format.h>)

# shapewright_layer(FOLDER [TUNED] [NAME name] [USES folder...] [LINKS target...] [OPTIONS flag...])
# The build fails if FOLDER includes a folder that is not in USES. TUNED compiles for speed.
function(shapewright_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer TUNED NAME "USES;LINKS;OPTIONS")
  if(NOT layer_NAME)
    cmake_path(GET folder FILENAME layer_NAME)
  endif()
  set(target shapewright_${layer_NAME})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cc ${folder}/*.h)

  set(stamp ${PROJECT_BINARY_DIR}/${target}.checked)
  set(check ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT ${stamp} DEPENDS ${files} ${check} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DUSES=${layer_USES}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    COMMENT "Checking the includes of ${folder}" VERBATIM)

  # The empty source lets a folder of headers alone be a library like the others.
  add_library(${target} STATIC ${files} ${stamp} ${PROJECT_BINARY_DIR}/precompiled.cc)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_compile_options(${target} PRIVATE ${layer_OPTIONS})
  list(TRANSFORM layer_USES REPLACE ".*/" shapewright_)
  target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_LINKS})
  if(layer_TUNED)
    if(EMSCRIPTEN)
      target_compile_options(${target} PRIVATE -fno-lto)
    endif()
    if(NOT SHAPEWRIGHT_SANITIZE)
      target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
    endif()
  else()
    target_precompile_headers(${target} REUSE_FROM shapewright_precompiled)
  endif()
endfunction()
