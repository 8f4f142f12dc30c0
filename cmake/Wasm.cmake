# The WebAssembly behind the npm package, in build/wasm/modules: one program for plain SIMD and one
# for relaxed, each cut into `core`, `extras`, `executor` and `uncommon`, which load on demand.

# The stack comes first in memory, so that overflowing it traps and overwrites nothing.
set(SHAPEWRIGHT_WASM_MEMORY -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
                            LINKER:--stack-first)

file(GLOB bindings CONFIGURE_DEPENDS wasm/bindings/*.cc)
add_library(shapewright_bindings OBJECT ${bindings})
target_link_libraries(shapewright_bindings PUBLIC shapewright_model)

# add_program(NAME PARTS part... LINKS item...) links the calls of those parts, and leaves the
# linker's map. At -O0 the linker merges no strings, so that the map lists each.
function(add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "PARTS;LINKS")
  add_executable(${name} ${PROJECT_BINARY_DIR}/precompiled.cc)
  target_link_libraries(${name} PRIVATE ${program_LINKS})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY programs)
  target_link_options(${name} PRIVATE --no-entry --oformat=bare -Wno-experimental -sSTANDALONE_WASM
                      -sALLOW_TABLE_GROWTH
                      ${SHAPEWRIGHT_WASM_MEMORY} LINKER:-O0,--no-demangle,-Map=programs/${name}.map)
  # The executor brings in this function's file, whose constructor then runs when the core starts.
  target_link_options(${name} PRIVATE LINKER:--export=__get_tp)
  foreach(part IN LISTS program_PARTS)
    set(source ${PROJECT_SOURCE_DIR}/wasm/bindings/${part}_calls.cc)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    string(REGEX MATCHALL "SHAPEWRIGHT_CALL.[A-Za-z]+" calls "${text}")
    list(TRANSFORM calls REPLACE "SHAPEWRIGHT_CALL." "LINKER:--export=Call")
    target_link_options(${name} PRIVATE ${calls})
  endforeach()
endfunction()

# The first link optimises all but the kernels into one object, which the others link again.
set(optimised ${PROJECT_BINARY_DIR}/programs/optimised.o)
set(parts core extras executor uncommon)
add_program(uncommon.plain PARTS ${parts} LINKS shapewright_bindings shapewright_cpu)
target_link_options(uncommon.plain PRIVATE LINKER:--lto-obj-path=${optimised})
add_custom_command(TARGET uncommon.plain POST_BUILD COMMAND "" BYPRODUCTS ${optimised})
set(plain $<TARGET_FILE:shapewright_cpu> ${optimised})
set(relaxed $<TARGET_FILE:shapewright_cpu_relaxed> ${optimised})
add_program(uncommon.relaxed PARTS ${parts} LINKS ${relaxed})
add_program(executor.plain PARTS core extras executor LINKS ${plain})
add_program(executor.relaxed PARTS core extras executor LINKS ${relaxed})
add_program(extras PARTS core extras LINKS ${plain})
add_program(core PARTS core LINKS ${plain})

set(folder ${PROJECT_BINARY_DIR}/modules)
set(node ${CMAKE_CROSSCOMPILING_EMULATOR})
set(modules ${folder}/operator_docs.js)
foreach(simd plain relaxed)
  list(TRANSFORM parts REPLACE ".+" "${folder}/\\0.${simd}.wasm" OUTPUT_VARIABLE files)
  add_custom_command(
    OUTPUT ${files} DEPENDS core extras executor.${simd} uncommon.${simd} tools/cut-parts.js
    COMMAND ${node} ${PROJECT_SOURCE_DIR}/tools/cut-parts.js ${simd} programs ${folder}
    COMMENT "Cutting the program for ${simd} SIMD into parts" VERBATIM)
  list(APPEND modules ${files})
endforeach()

add_executable(list_operators wasm/list_operators.cc)
target_link_libraries(list_operators PRIVATE shapewright_script)
target_link_options(list_operators PRIVATE -O1 LINKER:--lto-O0)
set_target_properties(list_operators PROPERTIES SUFFIX .cjs)
add_custom_command(
  OUTPUT ${folder}/operator_docs.js DEPENDS list_operators tools/write-operators.js
  COMMAND ${node} ${PROJECT_SOURCE_DIR}/tools/write-operators.js $<TARGET_FILE:list_operators>
          ${folder} VERBATIM)

add_custom_target(modules ALL DEPENDS ${modules}
  COMMAND ${node} ${PROJECT_SOURCE_DIR}/tools/print-sizes.js ${folder} VERBATIM)

# The bare loop that the benchmark in Chromium compares with.
foreach(simd simd128 relaxed-simd)
  add_executable(peak_${simd} tests/browser/peak.cc)
  target_compile_options(peak_${simd} PRIVATE -O3 -m${simd})
  target_link_options(peak_${simd} PRIVATE -O0 --no-entry -sASSERTIONS=0)
  set_target_properties(peak_${simd} PROPERTIES SUFFIX .wasm)
  add_dependencies(modules peak_${simd})
endforeach()
