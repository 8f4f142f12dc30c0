# Apart from wasm.yml, because Emscripten's package pins a Binaryen too old to finish its links.
channels: [conda-forge, nodefaults]
dependencies:
  - binaryen>=121
