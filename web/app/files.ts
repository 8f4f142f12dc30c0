import { Channel } from '../engine/channel';
import { makeSource } from '../engine/protocol';
import { element } from '../views/dom';
import { byteText } from '../views/text';

/** Twenty times the largest real symbol files. */
const MOST_TEXT_BYTES = 8 * 2 ** 20;
const SAMPLE_BYTES = 4096;

export type Role = 'model' | 'weights' | 'input' | 'classes';
type Opener = (files: File[]) => Promise<void>;

export function roleOf({ name, type }: File): Role {
  if (/\.(params|npz)$/i.test(name)) return 'weights';
  if (/\.npy$/i.test(name) || type.startsWith('image/')) return 'input';
  return /(synset|class|label).*\.txt$/i.test(name) ? 'classes' : 'model';
}

/** Throws, in the core's words where it can, for what the editor should not be given. */
export async function readModel(file: File): Promise<string> {
  const source = makeSource(file.slice(0, SAMPLE_BYTES), { name: file.name });
  const reply = await new Channel().ask('infer', { source, shapes: {}, sizes: {} });
  if (reply?.kind === 'failed' && reply.diagnostic?.code === 'wrong-file') {
    throw new Error(reply.message);
  }
  if (file.size <= MOST_TEXT_BYTES) return file.text();
  const sizes = `${byteText(file.size)}, and the editor takes ${byteText(MOST_TEXT_BYTES)}`;
  throw new Error(`\`${file.name}\` has ${sizes}. The command line takes more.`);
}

export function pickFiles(open: Opener): void {
  const picker = element('input', { type: 'file', multiple: true });
  picker.onchange = () => void open([...(picker.files ?? [])]);
  picker.click();
}

/** Anywhere on the page, but for a row of the Run view, which takes its own. */
export function acceptDrops(open: Opener): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      const isTaken = event.defaultPrevented && (event.target as Element).closest('.run-view');
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop' && !isTaken) void open([...event.dataTransfer.files]);
    });
  }
}
