// Fetches and compiles the parts of the WebAssembly program. Each needs those before it.

export const PARTS = ['core', 'extras', 'executor', 'uncommon'] as const;
export type Part = (typeof PARTS)[number];

// (func (param v128) (result v128) (f32x4.relaxed_madd (local.get 0) (local.get 0) (local.get 0)))
// prettier-ignore
const RELAXED_SIMD_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0,
  10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133, 2, 11,
);

/** Each path is spelled out so that bundlers find it. */
function locate(): Record<Part, URL> {
  if (WebAssembly.validate(RELAXED_SIMD_PROBE)) {
    return {
      core: new URL('./core.relaxed.wasm', import.meta.url),
      extras: new URL('./extras.relaxed.wasm', import.meta.url),
      executor: new URL('./executor.relaxed.wasm', import.meta.url),
      uncommon: new URL('./uncommon.relaxed.wasm', import.meta.url),
    };
  }
  return {
    core: new URL('./core.plain.wasm', import.meta.url),
    extras: new URL('./extras.plain.wasm', import.meta.url),
    executor: new URL('./executor.plain.wasm', import.meta.url),
    uncommon: new URL('./uncommon.plain.wasm', import.meta.url),
  };
}

export async function compile(part: Part): Promise<WebAssembly.Module> {
  const url = locate()[part];
  if (url.protocol === 'file:') {
    // Node cannot fetch a file, and an import of `node:fs` would trip bundlers.
    const { readFile } = process.getBuiltinModule('node:fs/promises');
    return WebAssembly.compile(await readFile(url));
  }
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) {
    const reason = response ? `status ${response.status}` : 'no answer';
    throw new Error(`could not fetch ${url.href}: ${reason}`);
  }
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
