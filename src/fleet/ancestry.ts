/** A process above this one. `id` is never given to another process. */
export type Ancestor<A> = { id: string } & (
  | { is: 'agent'; agent: A }
  | { is: 'daemon'; kind: string }
  | { is: 'courier' }
  | { is: 'other' }
);

/** Who runs this process. */
export type Origin<A> =
  | { is: 'agent'; agent: A }
  /** One of the agents that share a daemon. `branch` is the daemon's child on the way here, unless that is this process. */
  | { is: 'unnamed'; kind: string; branch: string | undefined }
  | { is: 'courier' }
  | { is: 'operator' }
  /** A sandbox hides the processes, so it may be anyone. */
  | { is: 'hidden' };

/**
 * Evidence rule 7, for ancestors that start with the parent. A daemon is a child of whichever agent came first, and
 * a courier of whichever sent a message, so what lies above either says nothing of who is asking.
 */
export function originOf<A>(ancestors: Ancestor<A>[]): Origin<A> {
  for (const [index, ancestor] of ancestors.entries()) {
    if (ancestor.is === 'agent') return { is: 'agent', agent: ancestor.agent };
    if (ancestor.is === 'courier') return { is: 'courier' };
    if (ancestor.is === 'daemon')
      return { is: 'unnamed', kind: ancestor.kind, branch: ancestors[index - 1]?.id };
  }
  return { is: ancestors.length > 0 ? 'operator' : 'hidden' };
}
