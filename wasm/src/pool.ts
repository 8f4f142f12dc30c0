/** Stands for one native object, whether or not that exists at the moment. */
export interface Ticket {
  wasEvicted: boolean;
  /** Its object is in the middle of some work, which making it again would lose. */
  isBusy: boolean;
}

/**
 * Holds the native objects that were used last, and deletes the rest.
 *
 * JavaScript has no destructors, and finalizers never run during a loop that does not yield. So an
 * owner keeps what it takes to make its object again. When one does come back for it, the working
 * set has proved larger than the pool, and the pool grows by one.
 */
export class Pool {
  /** Least recently used first. */
  readonly #handles = new Map<Ticket, number>();
  readonly #release: (handle: number) => void;
  readonly #finalizer = new FinalizationRegistry<Ticket>((ticket) => {
    this.#evict(ticket);
  });
  #capacity = 2;

  constructor(release: (handle: number) => void) {
    this.#release = release;
  }

  ticketFor(owner: object): Ticket {
    const ticket = { wasEvicted: false, isBusy: false };
    this.#finalizer.register(owner, ticket);
    return ticket;
  }

  /** The object stays valid until the next call. */
  use(ticket: Ticket, make: () => number): number {
    let handle = this.#handles.get(ticket);
    if (handle === undefined) {
      handle = make();
      if (ticket.wasEvicted) this.#capacity += 1;
    }
    this.#handles.delete(ticket);
    this.#handles.set(ticket, handle);
    for (const oldest of this.#handles.keys()) {
      if (this.#handles.size <= this.#capacity) break;
      if (oldest.isBusy || oldest === ticket) continue;
      this.#evict(oldest);
      oldest.wasEvicted = true;
    }
    return handle;
  }

  /** Deletes every idle object, and says whether there was one. */
  clear(): boolean {
    const idle = [...this.#handles.keys()].filter(({ isBusy }) => !isBusy);
    for (const ticket of idle) this.#evict(ticket);
    return idle.length > 0;
  }

  /** Drops every object without a call into its module. */
  abandon(): void {
    this.#handles.clear();
  }

  #evict(ticket: Ticket): void {
    const handle = this.#handles.get(ticket);
    this.#handles.delete(ticket);
    if (handle !== undefined) this.#release(handle);
  }
}
