// Prints the size of each WebAssembly module in a folder, with its JavaScript, raw and gzipped.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const folder = process.argv[2];
const kilobytes = (parts) => Math.round(parts.reduce((sum, part) => sum + part.length, 0) / 1000);

for (const file of readdirSync(folder).filter((name) => name.endsWith('.wasm'))) {
  const name = basename(file, '.wasm');
  const parts = ['.wasm', '.js'].map((suffix) => readFileSync(join(folder, name + suffix)));
  const gzipped = parts.map((part) => gzipSync(part, { level: 9 }));
  console.log(`${name}: ${kilobytes(parts)} KB, ${kilobytes(gzipped)} KB gzipped`);
}
