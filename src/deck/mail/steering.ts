import { MAX_TEXT_BYTES } from '../../delivery/message.ts';
import { isOpen } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { editExternally } from '../../system/files/editor.ts';
import { isUnderWay } from '../../turns/turn.ts';
import { confirm } from '../shared/confirm.ts';
import { askEach } from '../shared/prompt.ts';
import { attempt, causeOf, type Deck, notify } from '../shared/slice.ts';
import { isPlanned, type MailState } from './slice.ts';

// Stepping in on one message: resuming its work, and changing, releasing or cancelling it.

type MailDeck = Deck<MailState>;

export function canResume({ outcome }: Receipt): boolean {
  return outcome === 'failed' || outcome === 'interrupted' || outcome === 'unknown';
}

export function canEdit({ status, typed }: Receipt): boolean {
  return status === 'inbox' && !typed;
}

export function canRelease(receipt: Receipt): boolean {
  return canEdit(receipt) && isPlanned(receipt);
}

/** Work that has arrived cannot be withdrawn, but its recovery can be ended. */
export function canCancel({ status, outcome, recover, continues, followUps }: Receipt): boolean {
  return isOpen(status) || (isUnderWay(outcome) && Boolean(recover || continues || followUps.length));
}

function standing({ status, detail }: Receipt): string {
  return status === 'delivered' ? 'was delivered.' : `is not delivered yet: ${detail}.`;
}

export function askToResume(deck: MailDeck, { id, to }: Receipt): void {
  askEach(deck, [{ title: `Resume ${to}: Enter, or add words`, text: '' }], ([words]) => {
    deck.set({ info: `Resuming ${to}…` });
    const resume = async (): Promise<string> =>
      `The follow-up to ${to} ${standing(await deck.api.resume(id, words || undefined))}`;
    return attempt(deck, 'Not resumed', resume);
  });
}

export function askToRelease(deck: MailDeck, { id, to, preview, detail }: Receipt): void {
  confirm(deck, {
    title: `Send this to ${to} now?`,
    warning: `As things stand, ${detail}.`,
    text: preview,
    yes: () =>
      attempt(deck, 'Not released', async () => `The message to ${to} ${standing(await deck.api.retry(id))}`),
  });
}

export function cancelMessage(deck: MailDeck, receipt: Receipt): Promise<void> {
  return attempt(deck, 'Not cancelled', async () => {
    const { id, status, detail } = await deck.api.cancel(receipt.id);
    if (status === 'delivered') return `${id} was delivered, and gets no more follow-ups.`;
    return `${status === 'cancelled' ? 'Cancelled' : 'Not yet cancelled'} ${id}: ${detail}.`;
  });
}

export async function editText(deck: MailDeck, { id, to }: Receipt): Promise<void> {
  let text: string | undefined;
  try {
    const before = deck.api.inspect(id).text;
    text = await deck.controls.handOver(() => editExternally(before, MAX_TEXT_BYTES));
    if (text !== before) await deck.api.edit(id, { text });
    deck.set({ info: text === before ? 'Nothing was changed.' : `Changed the message to ${to}.` });
  } catch (error) {
    const why = `Not changed: ${causeOf(error)}`;
    // The courier may have typed the old text while the editor was open.
    if (text) await attempt(deck, why, () => deck.controls.copy(text ?? '').then(() => null));
    notify(deck, deck.get().notice ?? (text ? `${why} Your text is on the clipboard.` : why));
  }
}

export function askForTimes(deck: MailDeck, { id, to }: Receipt): void {
  const questions = ['Goes at', 'Due by'].map((time) => ({
    title: `${time}: 06:00, 2h, or Enter to keep`,
    text: '',
  }));
  askEach(deck, questions, ([at, due]) =>
    attempt(deck, 'Not changed', async () => {
      if (!at && !due) return 'Nothing was changed.';
      const { detail } = await deck.api.edit(id, { at: at || undefined, due: due || undefined });
      return `Changed the message to ${to}: ${detail}.`;
    }),
  );
}
