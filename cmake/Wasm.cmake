# The WebAssembly modules behind the npm package.

set(SHAPEWRIGHT_WASM_MEMORY -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)
