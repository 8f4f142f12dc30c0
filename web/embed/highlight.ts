import { element, type Child } from '../views/dom';

const KEYWORDS =
  'and as assert break class continue def del elif else except finally for from global if import ' +
  'in is lambda nonlocal not or pass raise return try while with';

const TOKENS = {
  comment: /#.*/,
  string:
    /\b[fr]{1,2}(?=["'])|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/,
  keyword: new RegExp(`\\b(?:${KEYWORDS.replaceAll(' ', '|')})\\b`),
  constant: /\b(?:\d[\w.]*|True\b|False\b|None\b)/,
  call: /\b\w+(?=\()/,
};
const TOKEN = new RegExp(
  Object.entries(TOKENS)
    .map(([kind, { source }]) => `(?<${kind}>${source})`)
    .join('|'),
  'g',
);

/** Python, coloured, line by line. */
export function highlighted(script: string): Child[][] {
  const lines: Child[][] = [[]];
  const add = (text: string, className?: string) => {
    text.split('\n').forEach((part, i) => {
      if (i > 0) lines.push([]);
      if (part) lines.at(-1)?.push(className ? element('span', { className }, part) : part);
    });
  };
  let end = 0;
  for (const { 0: token, index, groups = {} } of script.matchAll(TOKEN)) {
    add(script.slice(end, index));
    add(
      token,
      Object.keys(TOKENS).find((kind) => groups[kind]),
    );
    end = index + token.length;
  }
  add(script.slice(end));
  return lines;
}
