# The GoogleTest suite, from the same sources on every target. It runs in the repository's root.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS tests/*_test.cc tests/support/*.cc)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX /tests/cuda/[^/]*$)
else()
  list(APPEND sources tests/cuda/devices.cc)
  # Apart, since these loops run longer than they compile.
  add_library(shapewright_host_device STATIC tests/cuda/host_device.cc)
  target_compile_definitions(shapewright_host_device PRIVATE ${cuda_version})
  target_link_libraries(shapewright_host_device PUBLIC shapewright_cuda)
endif()
add_library(shapewright_test_objects OBJECT ${sources})
target_compile_options(shapewright_test_objects PRIVATE -O0 -fno-lto)  # They compile longer than they run.
target_link_libraries(shapewright_test_objects PUBLIC shapewright_model GTest::gmock hwy::hwy)
shapewright_precompile(shapewright_test_objects
                       ${SHAPEWRIGHT_STANDARD_HEADERS} <random> <fmt/format.h> <gmock/gmock.h>)

enable_testing()
function(add_suite name kernels)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE shapewright_test_objects ${kernels} GTest::gtest_main)
  if(EMSCRIPTEN)
    # -O1 skips wasm-opt, which would take minutes over the unoptimised tests. Optimising across
    # files is left to the package, which tests/js and tests/browser run.
    target_link_options(${name} PRIVATE LINKER:--lto-O0)
    target_link_options(${name} PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME ${SHAPEWRIGHT_WASM_MEMORY})
    set_target_properties(${name} PROPERTIES SUFFIX .cjs)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_suite(shapewright_tests shapewright_cpu)
if(EMSCRIPTEN)
  add_suite(shapewright_tests_relaxed shapewright_cpu_relaxed)
else()
  target_link_libraries(shapewright_tests PRIVATE shapewright_host_device)
  if(SHAPEWRIGHT_SANITIZE STREQUAL thread)
    # That part defines `operator new`, which the suite replaces to count allocations.
    target_link_options(shapewright_tests PRIVATE -fno-sanitize-link-c++-runtime)
  endif()

  # The program that the manual shows, for tests/cli to run.
  set(page ${PROJECT_SOURCE_DIR}/docs/cpp.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  string(REGEX MATCH "```cpp\n(([^`]|`[^`])*)```" block "${text}")
  set(program "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT documented.cc CONTENT "@program@" @ONLY)
  add_executable(documented ${PROJECT_BINARY_DIR}/documented.cc)
  target_link_libraries(documented PRIVATE shapewright::shapewright)

  # Each C++ file in tests/bench is a program, built only by name: bench_<file>.
  file(GLOB benchmarks CONFIGURE_DEPENDS tests/bench/*.cc)
  foreach(source IN LISTS benchmarks)
    cmake_path(GET source STEM name)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(bench_${name} PRIVATE shapewright::shapewright)
  endforeach()
endif()
