#!/usr/bin/env bash
# Builds as a user without our environments would: with the system's CMake and GCC, and libraries
# that CMake finds for itself. Then installs the program and runs it with the build folder gone.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -B build/gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
  -DSHAPEWRIGHT_BUILD_TESTS=ON
cmake --build build/gcc
ctest --test-dir build/gcc --output-on-failure

scratch=$(mktemp -d)
cmake --install build/gcc --prefix "$scratch"
mv build/gcc build/gcc-hidden
trap 'mv build/gcc-hidden build/gcc; rm -r "$scratch"' EXIT
"$scratch/bin/shapewright" bench examples/inception_v3.py --shape data=1,3,299,299 --runs 1
