// What callers hand over as files.

/** The contents of a file. A `File` brings its name, which messages then use. */
export type Bytes = ArrayBuffer | ArrayBufferView | Blob;

/** @internal A copy, since a model may be opened again after the caller has reused its buffer. */
export async function read(contents: string | Bytes, name: string): Promise<[string, Uint8Array]> {
  if (contents instanceof Blob) {
    const bytes = new Uint8Array(await contents.arrayBuffer());
    return [contents instanceof File ? contents.name : name, bytes];
  }
  if (typeof contents === 'string') return [name, new TextEncoder().encode(contents)];
  if (ArrayBuffer.isView(contents)) {
    const { buffer, byteOffset, byteLength } = contents;
    return [name, new Uint8Array(buffer, byteOffset, byteLength).slice()];
  }
  if (Object.prototype.toString.call(contents) === '[object ArrayBuffer]') {
    return [name, new Uint8Array(contents).slice()];
  }
  throw new TypeError(`${name} must be a string, an ArrayBuffer, a typed array or a Blob`);
}
