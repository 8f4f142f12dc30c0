# The CUDA back end, which needs no CUDA to build, and the module that it loads on demand.

shapewright_layer(kernels/cuda NAME cuda_kernels USES ${below})
file(GLOB sources CONFIGURE_DEPENDS native/cuda/*.cc)
add_library(shapewright_cuda STATIC ${sources})
target_link_libraries(shapewright_cuda PUBLIC shapewright_cuda_kernels ${CMAKE_DL_LIBS})
target_precompile_headers(shapewright_cuda REUSE_FROM shapewright_precompiled)
target_link_libraries(shapewright_library INTERFACE shapewright_cuda)

set(module_folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/../lib/shapewright)
cmake_path(NORMAL_PATH module_folder)
target_link_options(shapewright_cuda INTERFACE LINKER:-rpath,${module_folder})

# The two sides pass each other C++ objects, so both must come from the same headers.
file(GLOB shared_headers CONFIGURE_DEPENDS kernels/cuda/bodies/*.h kernels/cuda/device.h
     kernels/cuda/problems.h kernels/cuda/standard.h kernels/scalar/*.h core/primitives/modes.h
     core/primitives/scalar_op.h native/cuda/module.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})
set(version "")
foreach(header IN LISTS shared_headers)
  file(SHA1 ${header} hash)
  string(SHA1 version "${version}${hash}")
endforeach()
set(cuda_version SHAPEWRIGHT_CUDA_VERSION="${version}")
set_source_files_properties(native/cuda/module.cc native/cuda/module/entry.cc
                            PROPERTIES COMPILE_DEFINITIONS ${cuda_version} SKIP_PRECOMPILE_HEADERS ON)

# From shapewright/lib/shapewright in site-packages, to the libraries that the extra `cuda` brings.
set(wheel_rpath "$ORIGIN/../../../nvidia/cu13/lib:$ORIGIN/../../../nvidia/cudnn/lib")
if(SHAPEWRIGHT_CUDA_MODULE)
  install(PROGRAMS ${SHAPEWRIGHT_CUDA_MODULE} DESTINATION lib/shapewright)
  install(CODE "file(RPATH_SET FILE \"\${CMAKE_INSTALL_PREFIX}/lib/shapewright/libshapewright_cuda.so\"
                     NEW_RPATH \"${wheel_rpath}\")")
endif()

if(NOT SHAPEWRIGHT_BUILD_CUDA)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Code for sm_80 also runs on sm_86 and sm_89, and the PTX serves all that come after sm_90.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(hints ${CUDAToolkit_BIN_DIR}/.. ${CUDAToolkit_TARGET_DIR} ${CUDAToolkit_TARGET_DIR}/../..)
find_path(CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${hints} PATH_SUFFIXES include REQUIRED)
find_library(CUDNN_LIBRARY cudnn HINTS ${hints} PATH_SUFFIXES lib lib64 REQUIRED)

# What generated kernels include. NVRTC gets them from the module, not from files.
set(embedded "")
foreach(header core/primitives/scalar_op.h kernels/scalar/host_device.h kernels/scalar/maths.h
        kernels/cuda/standard.h kernels/cuda/bodies/grid.h kernels/cuda/bodies/numbers.h
        kernels/cuda/bodies/strided.h)
  file(READ ${header} text)
  string(APPEND embedded "{\"${header}\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/embedded_headers.inc CONTENT "@embedded@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS native/cuda/module/*.cc native/cuda/module/*.cu)
add_library(shapewright_cuda_module MODULE ${sources})
# nvcc and NVRTC 13.0 stop at C++20, and so do the headers that they read.
set_target_properties(shapewright_cuda_module PROPERTIES
  OUTPUT_NAME shapewright_cuda LIBRARY_OUTPUT_DIRECTORY ${module_folder}
  CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static INSTALL_RPATH_USE_LINK_PATH ON
  BUILD_RPATH ${wheel_rpath}  # Leaves room for it, since a run path cannot grow.
  CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(shapewright_cuda_module
                           PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/embedded)
target_include_directories(shapewright_cuda_module SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR})
target_compile_options(shapewright_cuda_module PRIVATE
                       $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
target_link_libraries(shapewright_cuda_module
                      PRIVATE CUDA::cublasLt CUDA::nvrtc ${CUDNN_LIBRARY} ${CMAKE_DL_LIBS})
target_link_options(shapewright_cuda_module
                    PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--no-undefined)
install(TARGETS shapewright_cuda_module LIBRARY DESTINATION lib/shapewright)
