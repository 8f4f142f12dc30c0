// Drafts live in localStorage, one to a key. The version in the key names the form of the value.
import { asShared, type Shared } from '../share';

const PREFIX = 'shapewright.draft.v1.';

export interface Draft extends Required<Shared> {
  id: string;
  /** In milliseconds since 1970. */
  saved: number;
  /** The name of the file of weights that was open. The file itself is too large to keep. */
  weights?: string | undefined;
}

export function readDraft(id: string): Draft | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(PREFIX + id) ?? '{}') as Partial<Draft>;
    const shared = asShared(stored);
    return shared && { ...shared, id, saved: Number(stored.saved) || 0, weights: stored.weights };
  } catch {
    return undefined;
  }
}

/** Newest first. None where the browser allows no storage. */
export function readDrafts(): Draft[] {
  try {
    return Object.keys(localStorage)
      .flatMap((key) => (key.startsWith(PREFIX) ? (readDraft(key.slice(PREFIX.length)) ?? []) : []))
      .sort((a, b) => b.saved - a.saved);
  } catch {
    return [];
  }
}

/** False where storage is full or not allowed. No draft is ever dropped to make room. */
export function writeDraft({ id, ...draft }: Draft): boolean {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

export function deleteDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

export function newDraftId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}
