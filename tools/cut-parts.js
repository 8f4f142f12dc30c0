// Cuts the linked program into the parts that cmake/Wasm.cmake describes, and optimises each.
// usage: node tools/cut-parts.js plain|relaxed PROGRAMS_FOLDER OUTPUT_FOLDER
//
// A function or a datum leaves a part only if the linker dropped it from a program with that part's
// calls alone. The linker follows pointers in data too, so a part never needs one that comes later.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [simd, programs, output] = process.argv.slice(2);
const draft = (name) => join(programs, `${name}.${simd}.draft`);

const FEATURES = [
  'bulk-memory',
  'exception-handling',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
  'simd',
  ...(simd === 'relaxed' ? ['relaxed-simd'] : []),
].map((feature) => `--enable-${feature}`);

function binaryen(tool, ...args) {
  const program = join(process.env.EM_BINARYEN_ROOT, 'bin', tool);
  return execFileSync(program, [...FEATURES, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
}

/** A map's offsets leave out this: an id, and a size from 16 KiB to 2 MiB. */
const SECTION_HEADER = 4;

/** The functions and data in a linker's map. Only data have an address. */
function piecesOf(program) {
  const map = readFileSync(join(programs, `${program}.map`), 'utf8');
  const rows = map.matchAll(/^ *(\w+|-) +(\w+) +(\w+) {9}\S+:\((.+)\)$/gm);
  return Array.from(rows, ([, ...row]) => {
    const [address, offset, size] = row.map((digits) => parseInt(digits, 16));
    return { name: row[3], address, offset: offset + SECTION_HEADER, size };
  });
}

const whole = `uncommon.${simd}`;
const LATER_PARTS = ['extras', 'executor', 'uncommon'];
const reached = ['core', 'extras', `executor.${simd}`].map((program) => ({
  part: program.split('.')[0],
  names: new Set(piecesOf(program).map(({ name }) => name)),
}));
const partOf = (name) => reached.find(({ names }) => names.has(name))?.part ?? 'uncommon';

/** Blanks the data of the later parts in `bytes`, and gives each part's runs of them. */
function takeData(bytes) {
  const runs = Object.fromEntries(LATER_PARTS.map((part) => [part, []]));
  for (const { name, address, offset, size } of piecesOf(whole)) {
    const own = runs[partOf(name)];
    if (!own || !/^\.(ro)?data/.test(name)) continue;
    const contents = [...bytes.subarray(offset, offset + size)];
    const last = own.at(-1);
    if (last && last.address + last.contents.length === address) last.contents.push(...contents);
    else own.push({ address, contents });
    bytes.fill(0, offset, offset + size);
  }
  return runs;
}

/** In LEB128, with a clear sign bit, so that it reads as signed or unsigned. */
const leb = (number) => (number < 64 ? [number] : [(number & 127) | 128, ...leb(number >> 7)]);

function dataSection(runs) {
  const [DATA, ACTIVE, I32_CONST, END] = [11, 0, 0x41, 0x0b];
  const segment = ({ address, contents }) =>
    [ACTIVE, I32_CONST, leb(address), END, leb(contents.length), contents].flat();
  const body = [leb(runs.length), ...runs.map(segment)].flat();
  return Uint8Array.from([DATA, leb(body.length), body].flat());
}

/**
 * Puts like functions side by side, which gzip rewards. It also drops their long names, which would
 * become those of the parts' imports, and gives the names in the order of their new numbers.
 */
function sortFunctions(file) {
  const passes = ['--reorder-functions-by-name', '--print-function-map'];
  const lines = binaryen('wasm-opt', file, ...passes, '-o', file)
    .trimEnd()
    .split('\n');
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(file)));
  return lines.slice(imports.length).map((line) => line.slice(line.indexOf(':') + 1));
}

const constructorsOf = (program) =>
  piecesOf(program).find(({ name }) => name === '__wasm_call_ctors');
if (constructorsOf('core').size !== constructorsOf(whole).size) {
  throw new Error('a later part has a static constructor, which would run before it is loaded');
}

const bytes = readFileSync(join(programs, `${whole}.wasm`));
const data = takeData(bytes);
writeFileSync(draft('core'), bytes);
const linked = new Set(piecesOf(whole).map(({ name }) => name));
// One that Binaryen has renamed, since its name repeats, stays in the core.
let owners = sortFunctions(draft('core')).map((name) => linked.has(name) && partOf(name));

for (const part of LATER_PARTS.toReversed()) {
  const list = draft(`${part}.list`);
  writeFileSync(list, owners.flatMap((owner, i) => (owner === part ? i : [])).join('\n'));
  const options = ['--quiet', '--no-placeholders', `--split-funcs=@${list}`];
  binaryen('wasm-split', draft('core'), ...options, '-o1', draft('core'), '-o2', draft(part));
  owners = owners.filter((owner) => owner !== part); // The rest are numbered afresh.
}

mkdirSync(output, { recursive: true });
for (const part of ['core', ...LATER_PARTS]) {
  const options = ['-Oz', '--low-memory-unused', '--zero-filled-memory'];
  const stripping = ['--strip-producers', '--strip-target-features'];
  const file = join(output, `${part}.${simd}.wasm`);
  binaryen('wasm-opt', draft(part), ...options, ...stripping, '-o', file);
  if (data[part]) appendFileSync(file, dataSection(data[part]));
}
