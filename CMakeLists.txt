cmake_minimum_required(VERSION 4.4)
project(shapewright VERSION 0.1.0 LANGUAGES CXX)

option(SHAPEWRIGHT_BUILD_TESTS "Build the GoogleTest suite" OFF)
option(SHAPEWRIGHT_BUILD_CLI "Build the command-line program" ${PROJECT_IS_TOP_LEVEL})
option(SHAPEWRIGHT_BUILD_CUDA "Build the CUDA module, with CUDA Toolkit 12 or 13 and cuDNN 9" OFF)
option(SHAPEWRIGHT_BUILD_PYTHON "Build the Python package, with nanobind" OFF)
set(SHAPEWRIGHT_CUDA_MODULE "" CACHE FILEPATH "A CUDA module of the same sources, for the wheel")
set(SHAPEWRIGHT_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Settings)
include(Dependencies)
include(Layers)

# One library per folder, named shapewright_<folder>. Each may include only those before it.
set(core dims graph primitives infer ops formats plan runtime symbol report script model)
set(below "")
foreach(name IN LISTS core)
  shapewright_layer(core/${name} USES ${below})
  list(APPEND below core/${name})
endforeach()
target_link_libraries(shapewright_dims PUBLIC shapewright_fmt nlohmann_json::nlohmann_json)

# Kernels know primitives and Backend, and no operator.
set(below core/dims core/graph core/primitives core/plan core/runtime)
shapewright_layer(kernels/scalar USES ${below})
shapewright_layer(kernels/reference USES ${below} kernels/scalar)
list(APPEND below kernels/scalar kernels/reference)
shapewright_layer(kernels/cpu TUNED USES ${below} LINKS hwy::hwy)

# What users of the C++ library link.
add_library(shapewright_library INTERFACE)
add_library(shapewright::shapewright ALIAS shapewright_library)
target_link_libraries(shapewright_library INTERFACE shapewright_model shapewright_cpu)

if(EMSCRIPTEN)
  shapewright_layer(kernels/cpu TUNED NAME cpu_relaxed OPTIONS -mrelaxed-simd
                    USES ${below} LINKS hwy::hwy)
  include(Wasm)
else()
  include(Cuda)
  if(SHAPEWRIGHT_BUILD_CLI)
    include(Cli)
  endif()
  if(SHAPEWRIGHT_BUILD_PYTHON)
    include(Python)
  endif()
endif()
if(SHAPEWRIGHT_BUILD_TESTS)
  include(Tests)
endif()
