// The tarball, installed as a user would, and the manual's examples against it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, before, test } from 'node:test';
import { load } from '../../build/npm/index.js';
import { CONFLICT_SCRIPT, DENSE_PARAMS, DENSE_SYMBOL } from './fixtures.js';

const project = mkdtempSync(join(tmpdir(), 'shapewright-'));
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: 'utf8' });

const examples = [...readFileSync('docs/javascript.md', 'utf8').matchAll(/^```js\n(.*?)^```/gms)];

before(() => {
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  const tarball = readdirSync('build/dist').find((name) => name.endsWith('.tgz'));
  run('npm', 'install', '--offline', '--silent', resolve('build/dist', tarball));
  writeFileSync(join(project, 'dense-symbol.json'), DENSE_SYMBOL);
  writeFileSync(join(project, 'dense-0000.params'), DENSE_PARAMS);
  cpSync('examples', join(project, 'examples'), { recursive: true });
  examples.forEach(([, code], i) => writeFileSync(join(project, `example${i}.js`), code));
});
after(() => rmSync(project, { recursive: true }));

test('the examples in the manual print what their comments say', () => {
  assert.ok(examples.length > 0);
  examples.forEach(([, code], i) => {
    const expected = [...code.matchAll(/console\.log\(.*\);\s+\/\/ (.*)/g)].map(([, line]) => line);
    assert.deepEqual(run(process.execPath, `example${i}.js`).trimEnd().split('\n'), expected);
  });
});

function typeCheck(code) {
  writeFileSync(join(project, 'use.ts'), code);
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  assert.equal(run('tsc', ...flags, 'use.ts'), '');
}

test('the types accept right uses and refuse wrong ones', () => {
  const code = `
    import { load, sym, type Report } from 'shapewright';
    const model = await load('');
    export const report: Report = model.infer({ data: ['N', 3, null] });
    const { y } = await (await model.bind({ seed: 1 })).forward({ x: new Float32Array(1) });
    export const narrowed: bigint | undefined = y?.dtype === 'int64' ? y.data[0] : undefined;
    // @ts-expect-error
    model.infer({}, { dtypes: { data: 'float' } });
    const data = sym.Variable('data', { shape: ['N', 3, null] });
    const conv = sym.Convolution({ data, kernel: [3], num_filter: 'F' });
    await load(sym.Concat(conv, sym.relu(conv), { dim: 1 }).add(sym.random.normal()));
    // @ts-expect-error
    sym.Convolution({ data, kernel: [3] });
    // @ts-expect-error
    sym.Activation(data, { act_type: 'rellu' });
    // @ts-expect-error
    sym.Convolutoin();`;
  typeCheck(code);
});

test('the types have the keys that the core writes, and no others', async () => {
  const model = await load(CONFLICT_SCRIPT);
  const fitting = { wave: ['N', 4, 101] };
  const reports = [model.infer(), model.infer(fitting, { memory: 1e6, lines: true })];
  assert.ok(reports[0].errors[0].fixes.length > 0 && reports[1].largest_batch);
  typeCheck(`
    import type { Report, Story } from 'shapewright';
    export const reports: Report[] = ${JSON.stringify(reports)};
    export const story: Story = ${JSON.stringify(model.why('both', fitting))};`);
});
