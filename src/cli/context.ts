import { Core } from '../delivery/core.ts';

/** The flags that every command takes, under the names that commander gives them. */
export interface GlobalOptions {
  L?: string;
  S?: string;
  json?: boolean;
}

export async function withCore<Result>(
  { L, S }: GlobalOptions,
  work: (core: Core) => Promise<Result>,
): Promise<Result> {
  const core = new Core({ socketName: L, socketPath: S });
  try {
    return await work(core);
  } finally {
    core.close();
  }
}
