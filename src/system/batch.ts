interface Waiter<Request, Answer> {
  request: Request;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/**
 * Joins the calls of one turn of the event loop, and those that arrive during a run, into a single run.
 * Each send can then be written as if it were alone, while a broadcast costs one tmux process a step.
 */
export function batched<Request, Answer>(
  run: (requests: Request[]) => Promise<Answer[]> | Answer[],
): (request: Request) => Promise<Answer> {
  let waiting: Waiter<Request, Answer>[] = [];
  let scheduled = false;

  async function flush(): Promise<void> {
    const batch = waiting;
    waiting = [];
    try {
      const answers = await run(batch.map(({ request }) => request));
      for (const [index, { resolve }] of batch.entries()) resolve(answers[index] as Answer);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    scheduled = waiting.length > 0;
    if (scheduled) setImmediate(flush);
  }

  return (request) =>
    new Promise((resolve, reject) => {
      waiting.push({ request, resolve, reject });
      if (!scheduled) setImmediate(flush);
      scheduled = true;
    });
}

/** Runs at most so many jobs at once. The others wait, in the order in which they came. */
export function limiter(most: number): <Result>(job: () => Promise<Result>) => Promise<Result> {
  const waiting: (() => void)[] = [];
  let free = most;
  return async (job) => {
    if (free > 0) free -= 1;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await job();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free += 1;
    }
  };
}
