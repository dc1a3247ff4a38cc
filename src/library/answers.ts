import { withApi } from '../api/api.ts';
import { apiOptions, requestFrom, throwWithCode } from './open.ts';
import { checkOptions, checkStrings } from './options.ts';
import type { AskOptions, Reply, ReplyOptions, ReportEntry, ReportOptions } from './types.ts';

/**
 * Sends as `send` does, and waits until each recipient's turn has ended. Resolves to a reply for each, answered or
 * not, also when the time runs out. If it throws, nothing was recorded or typed.
 */
export async function ask(target: string, text: string, options: AskOptions = {}): Promise<Reply[]> {
  checkStrings({ target, text });
  // `waitMs` bounds the wait of every other function, so it must not be passed over here.
  const checked = checkOptions<AskOptions & ReplyOptions>(options);
  const how = {
    ...requestFrom(checked),
    timeoutMs: checked.timeoutMs ?? checked.waitMs,
    signal: checked.signal,
  };
  return withApi(apiOptions(checked), (api) => api.ask(target, text, how)).catch(throwWithCode);
}

/** Looks again, and resolves to a message's receipt with its answer, if it has one. */
export async function reply(id: string, options: ReplyOptions = {}): Promise<Reply> {
  checkStrings({ id });
  const { waitMs, signal, ...place } = checkOptions(options);
  const replies = await withApi(apiOptions(place), (api) => api.reply([id], { waitMs, signal })).catch(
    throwWithCode,
  );
  return replies[0] as Reply;
}

/** The recent messages, and all that are undelivered or under way. Those that need a person come first. */
export async function report(options: ReportOptions = {}): Promise<ReportEntry[]> {
  const { since, ...place } = checkOptions(options);
  return (await withApi(apiOptions(place), (api) => api.report(since?.valueOf())).catch(throwWithCode))
    .entries;
}
