import type { Evidence, Watch } from '../../ledger/message.ts';
import { digestOf } from '../../ledger/messages.ts';
import type { Claimant } from './attribute.ts';
import { squash, withoutSpace } from './squash.ts';

const RECORD_LAG_MS = 1500;

/** A message that the agent's own transcript says it took. */
export interface TranscriptRecord {
  path: string;
  /** Where its line starts in the file. */
  offset: number;
  fingerprint: string;
  at: number | undefined;
}

/** Agents turn tabs into spaces and trim the ends, so white space is left out. */
export function fingerprintOf(text: string): string {
  return digestOf(withoutSpace(text));
}

export function areTwins(a: Pick<Claimant, 'text'>, b: Pick<Claimant, 'text'>): boolean {
  return squash(a.text) === squash(b.text);
}

/**
 * Gives each new record to the one message that it belongs to. Among twins, one that was just seen waiting has
 * the best claim, then one that is expected. `queueIsDoubtful` is for a screen that cannot tell waiting from taken.
 */
export function attributeRecords(
  claimants: Claimant[],
  records: TranscriptRecord[],
  { at, queueIsDoubtful }: { at: number; queueIsDoubtful: boolean },
): Map<string, Evidence> {
  const found = new Map<string, Evidence>();
  if (records.length === 0) return found;
  const spent = new Set<TranscriptRecord>();
  const ranked = [
    ...claimants.filter(({ vigil }) => vigil),
    ...claimants.filter(({ vigil, expected }) => !vigil && expected),
    ...claimants.filter(({ vigil, expected }) => !vigil && !expected).reverse(),
  ];
  for (const claimant of ranked) {
    const hasTwin = claimants.some((other) => other !== claimant && areTwins(other, claimant));
    if (claimant.where !== 'nowhere' && (hasTwin || !queueIsDoubtful)) continue;
    const record = recordsFor(claimant, records)
      .slice(claimant.watch.recordsSpent)
      .find((each) => !spent.has(each));
    if (!record) continue;
    spent.add(record);
    found.set(claimant.id, { kind: 'transcript', at, lines: [`${record.path}, at byte ${record.offset}`] });
  }
  return found;
}

/**
 * A box that showed only the end of a text, and an echo that does too, would hide a lost start. So the record
 * gets a moment to appear, and a record of other words overrules the screen.
 */
export function awaitsRecord(
  { text, shown, watch, vigil }: Claimant,
  records: TranscriptRecord[],
  at: number,
): boolean {
  const [whole, seen] = [squash(text), squash(shown ?? '')];
  if (Object.keys(watch.transcripts).length === 0 || seen === whole || !whole.endsWith(seen)) return false;
  return at - (vigil?.seenAt ?? 0) < RECORD_LAG_MS || records.some((record) => isAfterPaste(record, watch));
}

function recordsFor({ text, watch, vigil }: Claimant, records: TranscriptRecord[]): TranscriptRecord[] {
  // Nobody knows the words of a veiled draft, but the record that follows our press at once is it.
  if (watch.veiled)
    return vigil && watch.presses > 0 && !watch.busyAtPress
      ? records.filter((record) => isAfterPaste(record, watch))
      : [];
  const fingerprint = fingerprintOf(text);
  return records.filter((record) => record.fingerprint === fingerprint && isAfterPaste(record, watch));
}

function isAfterPaste({ path, offset, at }: TranscriptRecord, { baselines, transcripts }: Watch): boolean {
  const typedAt = baselines[0]?.at ?? Infinity;
  return offset >= (transcripts[path] ?? 0) && (at ?? typedAt) >= typedAt;
}
