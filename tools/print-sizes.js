// Prints the size of each WebAssembly file in a folder, raw and gzipped.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const folder = process.argv[2];
const kilobytes = ({ length }) => Math.round(length / 1000);

for (const name of readdirSync(folder).filter((each) => each.endsWith('.wasm'))) {
  const bytes = readFileSync(join(folder, name));
  const gzipped = gzipSync(bytes, { level: 9 });
  console.log(`${name}: ${kilobytes(bytes)} KB, ${kilobytes(gzipped)} KB gzipped`);
}
