# The WebAssembly modules behind the npm package, in build/wasm/modules. `infer` only infers; `run`
# and `relaxed_run` also execute, on plain and on relaxed SIMD.

# The stack comes first in memory, so that overflowing it traps and overwrites nothing.
set(SHAPEWRIGHT_WASM_MEMORY -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
                            LINKER:--stack-first)

add_library(shapewright_bindings STATIC wasm/bindings/model.cc wasm/bindings/values.cc)
target_link_libraries(shapewright_bindings PUBLIC shapewright_model embind)

add_custom_target(modules ALL
  COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} tools/print-sizes.js ${PROJECT_BINARY_DIR}/modules
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

# add_module(NAME SOURCE [KERNELS])
function(add_module name source)
  add_executable(${name}_module wasm/bindings/${source})
  target_link_libraries(${name}_module PRIVATE shapewright_bindings ${ARGN})
  # Node is left out of ENVIRONMENT, whose imports trip bundlers; there the package hands over the
  # binary itself.
  target_link_options(${name}_module PRIVATE --no-entry ${SHAPEWRIGHT_WASM_MEMORY} -sEXPORT_ES6
                      -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=wasmBinary -sFILESYSTEM=0
                      -sDYNAMIC_EXECUTION=0)
  set_target_properties(${name}_module PROPERTIES OUTPUT_NAME ${name}.module
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  add_dependencies(modules ${name}_module)
endfunction()

add_module(infer infer_module.cc)
add_module(run run_module.cc shapewright_cpu)
add_module(relaxed_run run_module.cc shapewright_cpu_relaxed)

# The bare loop that the benchmark in Chromium compares with.
foreach(simd simd128 relaxed-simd)
  add_executable(peak_${simd} tests/browser/peak.cc)
  target_compile_options(peak_${simd} PRIVATE -O3 -m${simd})
  target_link_options(peak_${simd} PRIVATE -O0 --no-entry -sASSERTIONS=0)
  set_target_properties(peak_${simd} PROPERTIES SUFFIX .wasm)
  add_dependencies(modules peak_${simd})
endforeach()
