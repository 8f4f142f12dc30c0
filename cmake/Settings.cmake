# Compiler and linker settings for every target.

# nvcc takes no GCC after 15, which is enough for the CUDA module.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND NOT SHAPEWRIGHT_BUILD_CUDA)
  message(FATAL_ERROR "shapewright needs GCC 16 or Clang, not GCC ${CMAKE_CXX_COMPILER_VERSION}")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

set(flags -Wall -Wextra -fno-math-errno -ffunction-sections -fdata-sections)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")

if(NOT EMSCRIPTEN)
  # So that the libraries can go into a shared one, such as the Python module, at no cost in speed.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
endif()

if(EMSCRIPTEN)
  # LLVM 21 miscompiles contraction under -mrelaxed-simd, so the kernels fuse by hand.
  add_compile_options(-fwasm-exceptions -msimd128 -ffp-contract=off)
  # Not for the link, where it would make Emscripten build its own libraries again.
  add_compile_options(-flto)
  add_link_options(-fwasm-exceptions -Wno-version-check)  # See tools/environments/binaryen.yml.
elseif(APPLE)
  add_link_options(LINKER:-dead_strip)
else()
  add_link_options(LINKER:--gc-sections)
endif()

if(SHAPEWRIGHT_SANITIZE)
  add_compile_options(-fsanitize=${SHAPEWRIGHT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SHAPEWRIGHT_SANITIZE})
endif()

# Precompiles `ARGN` for `target`, and for targets that reuse them.
function(shapewright_precompile target)
  target_precompile_headers(${target} PRIVATE ${ARGN})
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  endif()
  # A precompiled header holds absolute paths. ccache hashes this file in its place
  # (pch_external_checksum), so that checkouts in different folders share their objects.
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum
       CONTENT "${ARGN}")
endfunction()

# Once installed in `folder`, `target` looks for libraries only in its INSTALL_RPATH. Conda's
# compilers and our link options add folders that mean nothing on another machine.
function(shapewright_confine_rpath target folder)
  if(NOT APPLE)
    set(installed "\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/$<TARGET_FILE_NAME:${target}>")
    install(CODE "file(RPATH_SET FILE \"${installed}\"
                       NEW_RPATH \"$<TARGET_PROPERTY:${target},INSTALL_RPATH>\")")
  endif()
endfunction()

set(SHAPEWRIGHT_STANDARD_HEADERS
    <algorithm> <array> <charconv> <cmath> <deque> <functional> <map> <memory> <numeric> <optional>
    <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector>)
