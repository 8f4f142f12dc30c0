import { failureOf } from '../engine/protocol';
import { fromFragment, type Shared } from '../share';
import { newDraftId, readDraft, readDrafts, writeDraft, type Draft } from './drafts';
import { EXAMPLES, exampleNamed, type Example } from './examples';
import { readModel, roleOf, type Role } from './files';
import { byId, clearNotice, notify } from './page';
import type { Playground } from './playground';

const SAVE_MS = 400;

const messageOf = (error: unknown) => failureOf(error).message;
const addressWith = (fragment = '') => location.pathname + location.search + fragment;

/**
 * What is open: a link, an example or a draft. The first change to a link or an example makes a new
 * draft of it, so nothing that is opened ever replaces one.
 */
export class Workspace {
  readonly #playground: Playground;
  /** As this tab last read or wrote it. */
  #draft: Draft | undefined;
  #timer: number | undefined;
  #isUnsaved = false;
  /** Of the things opened, so that a slow one does not replace a later one. */
  #openings = 0;

  constructor(playground: Playground) {
    this.#playground = playground;
    playground.onChange = () => {
      this.#isUnsaved = true;
      this.#timer ??= setTimeout(() => this.save(), SAVE_MS);
    };
    addEventListener('popstate', () => void this.follow());
    document.addEventListener('visibilitychange', () => this.save());
    addEventListener('beforeunload', (event) => {
      if (!this.save()) event.preventDefault();
    });
  }

  get draftId(): string | undefined {
    return this.#draft?.id;
  }

  /** Opens what the address names, else this tab's draft, else the newest, else the first example. */
  async follow(): Promise<void> {
    const { hash } = location;
    const { draft: id = '' } = (history.state ?? {}) as { draft?: string };
    const opening = ++this.#openings;
    const linked = await fromFragment(hash).catch(messageOf);
    if (opening !== this.#openings) return;
    this.#write();
    const named = typeof linked === 'object' ? linked : exampleNamed(hash.replace('#example=', ''));
    const draft = named ? undefined : (readDraft(id) ?? readDrafts()[0]);
    this.#show(named ?? draft ?? EXAMPLES[0], draft);
    if (typeof linked === 'string') notify(linked);
    else if (!named && hash.startsWith('#example=')) notify('There is no such example.');
  }

  openExample(example: Example): void {
    if (!this.#leave(`#example=${example.id}`)) return;
    this.#show(example);
  }

  openDraft(id: string): void {
    if (!this.#leave()) return;
    const draft = readDraft(id);
    if (draft) this.#show(draft, draft);
  }

  /** Weights, inputs and class names that come alone go with the model that is open. */
  async openFiles(files: File[]): Promise<void> {
    const withRole = (role: Role) => files.filter((file) => roleOf(file) === role);
    const [model] = withRole('model').sort((a, b) => Number(isModel(b)) - Number(isModel(a)));
    // Of a checkpoint's epochs, the last.
    const [weights] = withRole('weights').sort((a, b) => b.name.localeCompare(a.name));
    const { results } = this.#playground;
    clearNotice();
    byId('source').ariaBusy = 'true';
    try {
      if (model) await this.#openModel(model, weights);
      else if (weights) this.#playground.weights = weights;
      for (const file of withRole('classes')) {
        results.runView.classNames = (await file.text()).trimEnd().split(/\r?\n/);
      }
      for (const file of withRole('input')) {
        await this.#playground.settled;
        results.showRun();
        await results.runView.acceptFile(file);
      }
    } catch (error) {
      notify(messageOf(error));
    }
    byId('source').ariaBusy = 'false';
  }

  /** False where there are changes that could not be kept. */
  save(): boolean {
    const id = this.#draft?.id;
    const isKept = this.#write();
    if (this.#draft?.id !== id) this.#nameInHistory();
    return isKept;
  }

  async #openModel(file: File, weights: File | undefined): Promise<void> {
    const opening = ++this.#openings;
    const script = await readModel(file);
    if (opening !== this.#openings || !this.#leave()) return;
    this.#show({ name: file.name, script, shapes: {}, sizes: {} }, undefined, weights);
    const { contents } = this.#playground;
    const same = readDrafts().find((d) => d.name === file.name && d.script === contents.script);
    // A file that is dropped again gets back the sizes that were typed for it.
    if (same) this.#show(same, same, weights);
    this.#playground.onChange();
  }

  /** Makes a new entry in the history, so that Back returns here. */
  #leave(fragment?: string): boolean {
    const question = 'This browser could not keep your changes. Leave them all the same?';
    if (!this.save() && !confirm(question)) return false;
    this.#openings += 1;
    history.pushState(null, '', addressWith(fragment));
    return true;
  }

  #show(contents: Required<Shared>, draft?: Draft, weights?: File): void {
    this.#draft = draft;
    this.#isUnsaved = false;
    this.#playground.open(contents, weights);
    this.#playground.fileBar.note = draft ? 'Draft' : '';
    document.title = `${contents.name} · shapewright`;
    if (draft) this.#nameInHistory();
    clearNotice();
    if (draft?.weights && !weights) {
      notify(`Weights are not kept. To run with them, drop \`${draft.weights}\` again.`);
    }
  }

  #nameInHistory(): void {
    history.replaceState({ draft: this.#draft?.id }, '', addressWith());
  }

  #write(): boolean {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#isUnsaved) return true;
    // Where another tab has written to this draft meanwhile, both versions are kept.
    const own = this.#draft && readDraft(this.#draft.id)?.saved === this.#draft.saved;
    const id = (own ? this.#draft?.id : undefined) ?? newDraftId();
    const { contents, weights, fileBar } = this.#playground;
    const draft = { ...contents, id, saved: Date.now(), weights: weights?.name };
    this.#isUnsaved = !writeDraft(draft);
    if (!this.#isUnsaved) this.#draft = draft;
    fileBar.note = this.#isUnsaved ? 'Not kept: storage is full or blocked' : 'Draft kept';
    return !this.#isUnsaved;
  }
}

function isModel({ name }: File): boolean {
  return /(symbol\.json|\.py)$/i.test(name);
}
