// Completion and hover, from the operator registry.
import { startCompletion } from '@codemirror/autocomplete';
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { pythonLanguage } from '@codemirror/lang-python';
import { syntaxTree } from '@codemirror/language';
import type { EditorState } from '@codemirror/state';
import { hoverTooltip, type EditorView, type Tooltip } from '@codemirror/view';
import type { SyntaxNode } from '@lezer/common';
import { operators, type AttributeDoc, type OperatorDoc } from 'shapewright';
import { prose } from '../views/diagnostics';
import { element } from '../views/dom';

/** `mx.sym.` and its like, then the path of an operator. */
const OPERATOR = /\b(?:sym|symbol|nd|ndarray)\.([\w.]*)$/;

async function operatorAt(path: string | undefined): Promise<OperatorDoc | undefined> {
  if (path === undefined) return undefined;
  return (await operators()).find(({ paths }) => paths.includes(path));
}

/** A method of a symbol, as in `x.reshape`, has its operator's name. */
const pathIn = (callee: string) =>
  (OPERATOR.exec(callee) ?? /(?<!\bnp|\bmath)\.(\w+)$/.exec(callee))?.[1];

/** The innermost call whose arguments hold the position. */
async function callAround(state: EditorState, position: number) {
  let node: SyntaxNode | null = syntaxTree(state).resolveInner(position, -1);
  while (node && !/ArgList|Tuple|Array|Parenthesized|Dictionary/.test(node.name))
    node = node.parent;
  if (node?.name !== 'ArgList' || !node.parent) return undefined;
  if (position === node.to && node.lastChild?.name === ')') return undefined;
  const callee = state.sliceDoc(Math.max(node.parent.from, node.from - 100), node.from);
  const operator = await operatorAt(pathIn(callee));
  return operator && { operator, written: state.sliceDoc(node.from, node.to) };
}

function typeText({ type, choices, default: fallback }: AttributeDoc): string {
  const kind = choices.length > 0 ? choices.join(' | ') : type;
  return fallback === null ? `${kind}, required` : `${kind} = ${fallback}`;
}

function attributeParts(attribute: AttributeDoc): HTMLElement[] {
  return [
    element('dt', {}, attribute.name, ' ', element('span', {}, typeText(attribute))),
    element('dd', {}, ...prose(attribute.doc)),
  ];
}

function attributeView(attribute: AttributeDoc): HTMLElement {
  return element('div', { className: 'doc' }, element('dl', {}, ...attributeParts(attribute)));
}

function operatorView({ inputs, variadic, doc, attributes }: OperatorDoc, path: string) {
  const parameters = [...(variadic ? ['*inputs'] : inputs), ...(attributes.length ? ['…'] : [])];
  return element(
    'div',
    { className: 'doc', tabIndex: -1 },
    element('code', {}, element('b', {}, path), `(${parameters.join(', ')})`),
    element('p', {}, ...prose(doc)),
    attributes.length > 0 ? element('dl', {}, ...attributes.flatMap(attributeParts)) : '',
  );
}

async function operatorCompletions(typed: string, end: number): Promise<CompletionResult> {
  const module = typed.slice(0, typed.lastIndexOf('.') + 1);
  const options = new Map<string, Completion>();
  for (const operator of await operators()) {
    for (const path of operator.paths.filter((each) => each.startsWith(module))) {
      const [label = '', inner] = path.slice(module.length).split('.');
      const boost = label.startsWith('_') ? -50 : /^[A-Z]/.test(label) ? 5 : 0;
      const info = () => operatorView(operator, path);
      if (inner === undefined) options.set(label, { label, boost, info, type: 'function' });
      else if (!options.has(label)) options.set(label, { label, boost, type: 'namespace' });
    }
  }
  const from = end - typed.length + module.length;
  return { from, options: [...options.values()], validFor: /^\w*$/ };
}

function choicesOf({ type, choices }: AttributeDoc): string[] {
  return type === 'bool' ? ['True', 'False'] : choices;
}

function attributeCompletion(attribute: AttributeDoc): Completion {
  const insert = `${attribute.name}=`;
  return {
    label: attribute.name,
    detail: attribute.default ?? 'required',
    type: 'property',
    boost: attribute.required ? 20 : 10,
    info: () => attributeView(attribute),
    apply(view, _completion, from, to) {
      const selection = { anchor: from + insert.length };
      view.dispatch({ changes: { from, to, insert }, selection, userEvent: 'input.complete' });
      if (choicesOf(attribute).length > 0) startCompletion(view);
    },
  };
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  if (syntaxTree(state).resolveInner(pos, -1).name === 'Comment') return null;
  const before = state.sliceDoc(Math.max(0, pos - 200), pos);
  const path = OPERATOR.exec(before)?.[1];
  if (path !== undefined) return operatorCompletions(path, pos);
  const call = await callAround(state, pos);
  if (!call) return null;
  const { attributes } = call.operator;

  const [, name, quote, value = ''] = /(\w+)\s*=\s*(['"]?)(\w*)$/.exec(before) ?? [];
  const attribute = attributes.find((each) => each.name === name);
  if (attribute) {
    const isBare = quote || attribute.type === 'bool';
    const options = choicesOf(attribute).map((label) => ({
      label,
      apply: isBare ? label : `"${label}"`,
      type: 'enum',
      boost: 30,
    }));
    return { from: pos - value.length, options, validFor: /^\w*$/ };
  }

  const word = /[(,]\s*(\w*)$/.exec(before)?.[1];
  if (word === undefined || (word === '' && !explicit)) return null;
  const given = new Set(call.written.match(/\w+(?=\s*=)/g));
  const options = attributes.filter((each) => !given.has(each.name)).map(attributeCompletion);
  return { from: pos - word.length, options, validFor: /^\w*$/ };
}

async function hover(
  { state }: EditorView,
  position: number,
  side: -1 | 1,
): Promise<Tooltip | null> {
  const { name, from, to, nextSibling } = syntaxTree(state).resolveInner(position, side);
  const tooltip = (dom: HTMLElement) => ({ pos: from, end: to, create: () => ({ dom }) });
  if (name === 'PropertyName') {
    const path = pathIn(state.sliceDoc(Math.max(0, to - 100), to));
    const operator = await operatorAt(path);
    return operator && path ? tooltip(operatorView(operator, path)) : null;
  }
  if (name !== 'VariableName' || nextSibling?.name !== 'AssignOp') return null;
  const call = await callAround(state, to);
  const attribute = call?.operator.attributes.find(
    (each) => each.name === state.sliceDoc(from, to),
  );
  return attribute ? tooltip(attributeView(attribute)) : null;
}

export const operatorHelp = [
  pythonLanguage.data.of({ autocomplete: complete }),
  hoverTooltip(hover, { hideOnChange: true }),
];
