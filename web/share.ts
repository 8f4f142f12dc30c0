// A share link's fragment is `v1=`, then the JSON of a `Shared`, deflated and in base64url.
// Links that people have stored must always open: a change of the form needs a new version.

export interface Shared {
  script: string;
  /** The file's name. */
  name?: string;
  /** By input, as text: `N,3,224,224`. */
  shapes?: Record<string, string>;
  sizes?: Record<string, number>;
}

/** A short link can inflate to a great deal. */
const MOST_BYTES = 8 * 2 ** 20;

export async function toFragment(shared: Shared): Promise<string> {
  const json = new Blob([JSON.stringify(shared)]);
  const deflated = json.stream().pipeThrough(new CompressionStream('deflate-raw'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `v1=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

async function inflate(base64url: string): Promise<unknown> {
  const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((length += chunk.length) > MOST_BYTES) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  const json = deflated.stream().pipeThrough(new DecompressionStream('deflate-raw'));
  return new Response(json.pipeThrough(limit)).json();
}

function recordOf<T>(value: unknown, isWanted: (each: unknown) => each is T): Record<string, T> {
  const entries: [string, unknown][] = Object.entries(value ?? {});
  return Object.fromEntries(entries.filter((entry): entry is [string, T] => isWanted(entry[1])));
}

/** Undefined where stored JSON is no `Shared`. */
export function asShared(value: unknown): Required<Shared> | undefined {
  const { script, name, shapes, sizes } = (value ?? {}) as Record<string, unknown>;
  if (typeof script !== 'string') return undefined;
  return {
    script,
    name: typeof name === 'string' && name ? name : 'shared.py',
    shapes: recordOf(shapes, (shape) => typeof shape === 'string'),
    sizes: recordOf(sizes, (size): size is number => Number.isSafeInteger(size)),
  };
}

/** Undefined where the fragment, with or without its `#`, is no share link. Throws if damaged. */
export async function fromFragment(fragment: string): Promise<Required<Shared> | undefined> {
  const [, version, payload = ''] = /^#?v(\d+)=([\w-]*)/.exec(fragment) ?? [];
  if (version === undefined) return undefined;
  if (version !== '1') throw new Error('This link was made by a later version of shapewright.');
  const shared = asShared(await inflate(payload).catch(() => undefined));
  if (!shared) throw new Error('This link is cut short, damaged or larger than 8 MiB.');
  return shared;
}
