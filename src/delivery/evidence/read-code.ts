import { withoutWhitespace } from '../../system/text.ts';
import type { EvidenceSource } from './source.ts';

/** A sandbox can keep `readback read` from writing the ledger. The code that it printed to the agent still shows. */
export const readCodeSource: EvidenceSource = ({ now, screen, unread, transcriptWith }) => {
  if (!screen || unread.length === 0) return [];
  const conversation = withoutWhitespace(screen.reading.history.map(({ text }) => text).join(''));
  return unread.flatMap(({ id, code }) => {
    const place = transcriptWith(code) ?? (conversation.includes(code) ? 'its pane' : undefined);
    const lines = [`the code of its read showed in ${place}`];
    return place ? { id, is: 'read', evidence: { kind: 'read', at: now, lines } } : [];
  });
};
