import { button, byId, element } from './dom';
import { Editor } from './editor';
import type { Source } from './protocol';

const EXAMPLES = import.meta.glob<string>('../../examples/*.py', {
  query: '?raw',
  import: 'default',
  eager: true,
});
const FIRST_EXAMPLE = 'inception_v3.py';

/** `opened` is another model, where `edited` is the same one changed. */
export type Change = 'opened' | 'edited';

/** Where the model comes from: the editor, an example, or files that are picked or dropped. */
export class SourcePanel {
  readonly #editor: Editor;
  readonly #examples = byId('examples', HTMLSelectElement);
  readonly #onChange: (change: Change) => void;
  #scriptName = '';
  #symbolFile: File | undefined;
  #params: File | undefined;
  #version = 0;

  constructor(onChange: (change: Change) => void) {
    this.#onChange = onChange;
    this.#editor = new Editor(() => {
      this.#changed('edited');
    });
    this.#offerExamples();
    this.#acceptFiles();
  }

  get source(): Source {
    const model = this.#symbolFile ?? new File([this.#editor.text], this.#scriptName);
    return { version: this.#version, model, params: this.#params };
  }

  /** Absent where the model is not in it. */
  get editor(): Editor | undefined {
    return this.#symbolFile ? undefined : this.#editor;
  }

  openExample(name = FIRST_EXAMPLE): void {
    this.#showScript('script.py', EXAMPLES[`../../examples/${name}`] ?? '');
    this.#params = undefined;
    this.#changed('opened');
    this.#examples.value = name;
  }

  #offerExamples(): void {
    for (const path of Object.keys(EXAMPLES)) {
      const value = path.slice(path.lastIndexOf('/') + 1);
      this.#examples.append(element('option', { value }, value));
    }
    this.#examples.addEventListener('change', () => {
      this.openExample(this.#examples.value);
    });
  }

  #acceptFiles(): void {
    const picker = byId('picker', HTMLInputElement);
    byId('open', HTMLElement).addEventListener('click', () => {
      picker.click();
    });
    picker.addEventListener('change', () => {
      void this.#openFiles([...(picker.files ?? [])]);
      picker.value = ''; // So that the same file can be picked again.
    });
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        document.body.classList.toggle('dropping', type === 'dragover');
        if (type === 'drop') void this.#openFiles([...event.dataTransfer.files]);
      });
    }
  }

  /** Weights alone go with the model that is open. */
  async #openFiles(files: File[]): Promise<void> {
    const isParams = (file: File) => /\.(params|npz)$/i.test(file.name);
    const model = files.find((file) => !isParams(file));
    if (files.length === 0) return;
    if (model && /\.py$/i.test(model.name)) {
      this.#showScript(model.name, await model.text());
    } else if (model) {
      this.#symbolFile = model;
    }
    this.#params = files.find(isParams);
    this.#changed(model ? 'opened' : 'edited');
  }

  #showScript(name: string, text: string): void {
    this.#scriptName = name;
    this.#symbolFile = undefined;
    this.#editor.text = text;
  }

  #close(file: File): void {
    const change = file === this.#symbolFile ? 'opened' : 'edited';
    if (file === this.#symbolFile) this.#symbolFile = undefined;
    this.#params = undefined;
    this.#changed(change);
    byId('open', HTMLElement).focus();
  }

  #changed(change: Change): void {
    this.#version += 1;
    this.#examples.value = '';
    this.#editor.hidden = !this.editor;
    const files = [this.#symbolFile, this.#params].filter((file) => file !== undefined);
    byId('files', HTMLElement).replaceChildren(...files.map((file) => this.#fileItem(file)));
    this.#onChange(change);
  }

  #fileItem(file: File): HTMLElement {
    const close = button(['Close'], () => {
      this.#close(file);
    });
    close.ariaLabel = `Close ${file.name}`;
    return element(
      'li',
      {},
      element('code', {}, file.name),
      element(
        'span',
        { className: 'hint' },
        `${Math.ceil(file.size / 1000).toLocaleString('en')} KB`,
      ),
      close,
    );
  }
}
