# Each library comes from the system, else from conda-forge where a conda tool is on the PATH, else
# from its source by FetchContent.

include(FetchContent)

set(conda_prefix ${PROJECT_BINARY_DIR}/dependencies)
find_program(SHAPEWRIGHT_CONDA NAMES micromamba mamba conda)

# Sets `<package>_FOUND`, having installed `spec` from conda-forge if need be.
macro(find_or_install package version spec)
  find_package(${package} ${version} CONFIG QUIET PATHS ${conda_prefix}/${package})
  if(NOT ${package}_FOUND AND SHAPEWRIGHT_CONDA)
    message(STATUS "Installing ${spec} from conda-forge")
    execute_process(COMMAND ${SHAPEWRIGHT_CONDA} create --quiet --yes --override-channels
                            --channel conda-forge --prefix ${conda_prefix}/${package} ${spec})
    find_package(${package} ${version} CONFIG QUIET PATHS ${conda_prefix}/${package})
  endif()
endmacro()

macro(fetch name repository tag)
  FetchContent_Declare(${name} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz
                       SYSTEM)
  FetchContent_MakeAvailable(${name})
endmacro()

# The host's packages serve WebAssembly too, since only their headers are used there.
function(import_headers target header)
  find_path(include_directory ${header} NO_CACHE NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${include_directory})
endfunction()

if(EMSCRIPTEN)
  import_headers(fmt::fmt fmt/format.h)
  import_headers(nlohmann_json::nlohmann_json nlohmann/json.hpp)
  import_headers(hwy::hwy hwy/highway.h)
  target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC HWY_HEADER_ONLY)
else()
  find_or_install(fmt 12 fmt=12)
  if(NOT fmt_FOUND)
    fetch(fmt fmtlib/fmt 12.2.0)
  endif()

  find_or_install(nlohmann_json 3.11 nlohmann_json=3.12)
  if(NOT nlohmann_json_FOUND)
    fetch(nlohmann_json nlohmann/json v3.12.0)
  endif()

  find_or_install(hwy 1.4 libhwy=1.4)
  if(NOT hwy_FOUND)
    foreach(part CONTRIB EXAMPLES INSTALL TESTS)
      set(HWY_ENABLE_${part} OFF CACHE BOOL "")
    endforeach()
    fetch(highway google/highway 1.4.0)
    if(NOT TARGET hwy::hwy)
      add_library(hwy::hwy ALIAS hwy)
    endif()
  endif()

  if(SHAPEWRIGHT_BUILD_CLI)
    find_or_install(CLI11 2.4 cli11=2)
    if(NOT CLI11_FOUND)
      fetch(cli11 CLIUtils/CLI11 v2.7.2)
    endif()
  endif()

  find_package(Threads REQUIRED)
  link_libraries(Threads::Threads)
endif()

if(SHAPEWRIGHT_BUILD_TESTS)
  if(NOT EMSCRIPTEN)
    find_package(GTest 1.12 CONFIG QUIET)
  endif()
  if(NOT TARGET GTest::gmock)
    if(EXISTS /usr/src/googletest)  # Debian's `googletest` package.
      set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST /usr/src/googletest)
    endif()
    set(INSTALL_GTEST OFF CACHE BOOL "")
    set(gtest_disable_pthreads ${EMSCRIPTEN} CACHE BOOL "")
    set(CMAKE_POLICY_VERSION_MINIMUM 3.10)  # Debian's copy asks for a CMake that is deprecated.
    fetch(googletest google/googletest v1.18.0)
  endif()
endif()

# {fmt} is compiled in from its headers, without locales, which would cost WebAssembly 100 KB.
add_library(shapewright_fmt STATIC cmake/fmt.cc)
target_include_directories(shapewright_fmt SYSTEM
                           PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(shapewright_fmt PUBLIC FMT_USE_LOCALE=0)
if(EMSCRIPTEN)
  target_compile_definitions(shapewright_fmt PUBLIC FMT_OPTIMIZE_SIZE=2)
endif()
