// Writes the package's operator docs and the builder's types, from the core's registry.
// usage: node tools/write-operators.js LIST_OPERATORS_PROGRAM OUTPUT_FOLDER
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [program, folder] = process.argv.slice(2);
const operators = JSON.parse(execFileSync(process.execPath, [program], { encoding: 'utf8' }));

/** A string may stand for a number, as a named size. */
const TYPES = {
  bool: 'boolean',
  int: 'number | string',
  float: 'number | string',
  string: 'string',
  dtype: 'DType',
  shape: 'number | readonly (number | string | null)[]',
  floats: 'number | readonly number[]',
};

const comment = (text) => `/** ${text.replaceAll('*/', '* /')} */`;

function attributeLines({ name, type, choices, required, nullable, doc, default: fallback }) {
  const values =
    type === 'choice' ? choices.map((c) => JSON.stringify(c)).join(' | ') : TYPES[type];
  if (!values) throw new Error(`the type "${type}" of ${name} has no TypeScript form`);
  return [
    comment(required ? doc : `${doc} By default \`${fallback}\`.`),
    `${name}${required ? '' : '?'}: ${values}${nullable ? ' | null' : ''};`,
  ];
}

function argumentsType({ name, inputs, attributes }) {
  const lines = [
    ...inputs.map((input) => `${input}?: Sym;`),
    ...attributes.flatMap(attributeLines),
    'name?: string;',
  ];
  return `interface ${name}_Arguments {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
}

function signatures({ name, doc, attributes }, key) {
  const forms = [`...args: [...inputs: Sym[], named: ${name}_Arguments]`];
  if (!attributes.some(({ required }) => required)) forms.push('...inputs: Sym[]');
  return forms.map((form) => `  ${comment(doc)}\n  ${key}(${form}): Sym;\n`).join('');
}

function membersUnder(prefix) {
  const paths = operators.flatMap((operator) => operator.paths.map((path) => ({ operator, path })));
  const inside = paths.filter(({ path }) => path.startsWith(prefix));
  const byKey = Map.groupBy(inside, ({ path }) => path.slice(prefix.length).split('.')[0]);
  return Array.from(byKey, ([key, [{ operator, path }]]) =>
    path === prefix + key
      ? signatures(operator, key)
      : `  ${key}: {\n${membersUnder(`${prefix}${key}.`)}  };\n`,
  ).join('');
}

const files = {
  'operator_docs.js': `export const OPERATOR_DOCS = ${JSON.stringify(operators)};\n`,
  'operator_docs.d.ts': `import type { OperatorDoc } from './operators.js';
export declare const OPERATOR_DOCS: readonly OperatorDoc[];\n`,
  'operator_types.d.ts': `import type { Sym } from './symbol.js';
import type { DType } from './tensor.js';
${operators.map(argumentsType).join('')}
export interface OperatorFunctions {\n${membersUnder('')}}
export {};\n`,
};
mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
