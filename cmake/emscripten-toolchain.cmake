# Emscripten's own toolchain file, beside the em++ that is on the PATH.
find_program(emscripten_compiler em++ NO_CACHE NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(REAL_PATH ${emscripten_compiler} emscripten_compiler)
cmake_path(GET emscripten_compiler PARENT_PATH emscripten_root)
include(${emscripten_root}/cmake/Modules/Platform/Emscripten.cmake)
