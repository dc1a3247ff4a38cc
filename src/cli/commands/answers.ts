import { withApi } from '../../api/api.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { answerCaveats, mayYetBeAnswered, type Reply, replyExitCode } from '../../delivery/reply.ts';
import { outcomeInWords } from '../../delivery/wording.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { heading, print, printJson, printNote, TIMED_OUT } from '../output.ts';
import { receiptLines } from '../receipts.ts';
import { onInterrupt, requestFrom, type SendFlags, textFrom } from '../sending.ts';

export async function replyCommand(id: string, options: GlobalOptions & { wait?: number }): Promise<void> {
  const replies = await withApi(apiOptions(options), (api) => api.reply([id], { waitMs: options.wait }));
  printReplies(replies, options);
}

export async function askCommand(
  target: string,
  argument: string | undefined,
  options: SendFlags & { timeout?: number },
): Promise<void> {
  const text = await textFrom(argument, options.file);
  await withApi(apiOptions(options), async (api) => {
    const timeoutMs = options.timeout ?? options.wait;
    const replies = await api.ask(target, text, {
      ...requestFrom(options),
      timeoutMs,
      onRecorded: (recorded) =>
        onInterrupt(() => printReplies(api.handOver(recorded).map(api.withAnswer), options)),
      onWaiting: options.json ? undefined : changeNotes(),
    });
    printReplies(replies, options);
    if (timeoutMs === undefined || !replies.some(mayYetBeAnswered)) return;
    printNote('readback: timed out. Do not send it again.');
    process.exitCode = TIMED_OUT;
  });
}

/** A wait can last for hours, so it says what it waits for, once for each change. */
function changeNotes(): (receipts: Receipt[]) => void {
  const said = new Map<string, string>();
  return (receipts) => {
    for (const { id, to, detail, outcome, outcomeDetail } of receipts.filter(mayYetBeAnswered)) {
      const words = outcome ? outcomeInWords(to, outcome, outcomeDetail) : `not delivered: ${detail}`;
      if (said.get(id) !== words) printNote(`${id}: ${oneLine(words)}`);
      said.set(id, words);
    }
  };
}

/** Only answers go to stdout, so that a failure is never piped on as one. The exit code is the highest of theirs. */
function printReplies(replies: Reply[], { json }: GlobalOptions): void {
  process.exitCode = Math.max(...replies.map(replyExitCode));
  if (json) printJson(replies);
  else printAnswers(replies);
}

function printAnswers(replies: Reply[]): void {
  for (const [index, reply] of replies.entries()) {
    const { id, to, status, outcome, answer } = reply;
    if (replies.length > 1) print(heading(`${to} · ${id} · ${outcome ?? status}`, index));
    if (answer) print(answer.trimEnd());
    for (const note of notesOn(reply)) printNote(note);
  }
}

function notesOn(reply: Reply): string[] {
  const { id, to, outcome, outcomeDetail } = reply;
  if (outcome === 'answered') return answerCaveats(reply);
  const next = mayYetBeAnswered(reply) ? [`  \`readback reply ${id} --wait 10m\` waits for its answer.`] : [];
  if (!outcome) return [...receiptLines(reply), ...next];
  const why = oneLine(outcomeInWords(to, outcome, outcomeDetail));
  return [`${id} was delivered, and has no answer${next.length > 0 ? ' yet' : ''}: ${why}`, ...next];
}
