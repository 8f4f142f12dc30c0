import type { Handle } from './native.js';

/** Stands for one native object, whether or not that exists at the moment. */
export interface Ticket {
  wasEvicted: boolean;
}

/**
 * Holds the native objects that were used last, and deletes the rest.
 *
 * JavaScript has no destructors, and finalizers never run during a loop that does not yield. So an
 * owner keeps what it takes to make its object again. When one does come back for it, the working
 * set has proved larger than the pool, and the pool grows by one.
 */
export class Pool<T extends Handle> {
  /** Least recently used first. */
  readonly #handles = new Map<Ticket, T>();
  readonly #finalizer = new FinalizationRegistry<Ticket>((ticket) => {
    this.#evict(ticket);
  });
  #capacity = 2;

  ticketFor(owner: object): Ticket {
    const ticket = { wasEvicted: false };
    this.#finalizer.register(owner, ticket);
    return ticket;
  }

  /** The object stays valid until the next call. */
  use(ticket: Ticket, make: () => T): T {
    let handle = this.#handles.get(ticket);
    if (handle === undefined) {
      handle = make();
      if (ticket.wasEvicted) this.#capacity += 1;
    }
    this.#handles.delete(ticket);
    this.#handles.set(ticket, handle);
    for (const oldest of this.#handles.keys()) {
      if (this.#handles.size <= this.#capacity) break;
      this.#evict(oldest);
      oldest.wasEvicted = true;
    }
    return handle;
  }

  /** Deletes every object, and says whether there was one. */
  clear(): boolean {
    const hadAny = this.#handles.size > 0;
    for (const ticket of this.#handles.keys()) this.#evict(ticket);
    return hadAny;
  }

  /** Drops every object without a call into its module. */
  abandon(): void {
    this.#handles.clear();
  }

  #evict(ticket: Ticket): void {
    this.#handles.get(ticket)?.delete();
    this.#handles.delete(ticket);
  }
}
