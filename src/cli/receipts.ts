import { isOpen } from '../delivery/progress.ts';
import { type Receipt, waitsAsPlanned } from '../delivery/receipt.ts';
import { answerCaveats, mayYetBeAnswered, type Reply, replyExitCode } from '../delivery/reply.ts';
import { STATUS_STYLES } from '../delivery/wording.ts';
import { oneLine } from '../system/text.ts';
import { formatAge } from '../system/time.ts';
import { outcomeInWords, outcomeNote } from '../turns/wording.ts';
import { heading, paint, print, printJson, printNote } from './output.ts';

// Receipts and answers, as the commands print them.

/** Prints receipts, and sets the exit code to the highest of theirs. */
export function printReceipts(receipts: Receipt[], json: boolean | undefined): void {
  if (json) printJson(...receipts);
  else print(...receipts.flatMap(receiptLines), ...tally(receipts));
  process.exitCode = Math.max(0, ...receipts.map(({ status }) => STATUS_STYLES[status].exitCode));
}

/** Only answers go to stdout, so that a failure is never piped on as one. The exit code is the highest of theirs. */
export function printReplies(replies: Reply[], json: boolean | undefined): void {
  process.exitCode = Math.max(...replies.map(replyExitCode));
  if (json) printJson(replies);
  else printAnswers(replies);
}

export function receiptLines(receipt: Receipt): string[] {
  const { status, notes, repeat, readCommand } = receipt;
  const { glyph, colour } = STATUS_STYLES[status];
  const [verdict, ...advice] = wordsFor(receipt);
  return [
    `${paint(colour, `${glyph} ${status === 'inbox' ? 'not delivered' : status}:`)} ${verdict}`,
    ...[
      ...(repeat ? ['This repeats an earlier send, so no second message was made.'] : []),
      ...advice,
      ...notes.map((note) => `note: ${note}.`),
      ...(isOpen(status) ? [`read it:  ${readCommand}`] : []),
    ].map((line) => `  ${line}`),
  ];
}

function wordsFor(receipt: Receipt): string[] {
  const { id, to, courier, status, reason, detail, heldBy, typed } = receipt;
  const { createdAt, updatedAt, outcome, resumesAt } = receipt;
  const said = /[.?!]$/.test(detail) ? detail : `${detail}.`;
  switch (status) {
    case 'delivered':
      return [
        `${detail} (${id}, ${formatAge(updatedAt - createdAt, { tenths: true })})`,
        ...(outcome === 'failed'
          ? [`${paint('red', 'Its turn failed:')} ${oneLine(outcomeNote(receipt) ?? '')}`]
          : []),
      ];
    case 'inbox': {
      const what = reason === 'no-type' ? 'point it out' : 'deliver it';
      const isPlanned = waitsAsPlanned(receipt);
      const when =
        reason === 'unreachable'
          ? 'when the link returns'
          : `${isPlanned ? 'then, once' : 'when'} ${to} is idle`;
      const effect = heldBy === 'after' ? 'waives what went wrong' : 'sends it now';
      const retry = `\`readback retry ${id}\` ${isPlanned || heldBy ? effect : 'tries again'}`;
      const lift = heldBy === 'after' ? 'that message is answered' : `${to} answers a turn`;
      const prospect = courier ? `The courier will ${what} ${when}.` : `No courier will type it. ${retry}.`;
      const mayBeInBox = typed && reason !== 'not-submitted' && reason !== 'clipped' && reason !== 'exited';
      return [
        `${said} It is in the inbox as ${id}.`,
        ...(mayBeInBox ? ['Our text may be in its box.'] : []),
        heldBy && !resumesAt
          ? `It is ${heldBy === 'after' ? 'also ' : ''}released once ${lift}. ${retry}.`
          : prospect,
      ];
    }
    case 'unconfirmed':
      return [
        `${said} Its id is ${id}.`,
        reason === 'link-lost'
          ? `Do not send it again. \`readback receipt ${id}\` settles it once the link returns.`
          : 'It may have arrived. Look at the pane before you retry it.',
      ];
    case 'cancelled':
      return [said.replace(/^it\b/, id)];
    default:
      return [`${said} Its id is ${id}.`, 'Do not send it again.'];
  }
}

function tally(receipts: Receipt[]): string[] {
  const delivered = receipts.filter(({ status }) => status === 'delivered').length;
  return receipts.length > 1 ? [`${delivered} of ${receipts.length} delivered`] : [];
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
  const { id, to, outcome, wordsSoFar } = reply;
  if (outcome === 'answered') return answerCaveats(reply);
  const next = mayYetBeAnswered(reply) ? [`  \`readback reply ${id} --wait 10m\` waits for its answer.`] : [];
  if (!outcome) return [...receiptLines(reply), ...next];
  const why = oneLine(outcomeInWords(to, reply));
  const soFar = wordsSoFar ? ['Its words so far:', wordsSoFar.trimEnd()] : [];
  return [
    `${id} was delivered, and has no answer${next.length > 0 ? ' yet' : ''}: ${why}`,
    ...next,
    ...soFar,
  ];
}
