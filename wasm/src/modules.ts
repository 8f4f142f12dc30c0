// Fetches and starts the WebAssembly modules. Each path is spelled out so that bundlers find it.
import type { InferModule, ModuleFactory, RunModule } from './native.js';

// (func (param v128) (result v128) (f32x4.relaxed_madd (local.get 0) (local.get 0) (local.get 0)))
// prettier-ignore
const RELAXED_SIMD_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0,
  10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133, 2, 11,
);

async function start<T>(glue: Promise<{ default: ModuleFactory<T> }>, binary: URL): Promise<T> {
  const { default: create } = await glue;
  if (binary.protocol !== 'file:') return create({});
  // Node cannot fetch a file, and an import of `node:fs` would trip bundlers.
  const { readFile } = process.getBuiltinModule('node:fs/promises');
  return create({ wasmBinary: await readFile(binary) });
}

export function startInferModule(): Promise<InferModule> {
  return start(import('./infer.module.js'), new URL('./infer.module.wasm', import.meta.url));
}

export function startRunModule(): Promise<RunModule> {
  return WebAssembly.validate(RELAXED_SIMD_PROBE)
    ? start(
        import('./relaxed_run.module.js'),
        new URL('./relaxed_run.module.wasm', import.meta.url),
      )
    : start(import('./run.module.js'), new URL('./run.module.wasm', import.meta.url));
}
