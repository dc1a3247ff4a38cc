import { dig, type TranscriptShape, utterance } from './shape.ts';

export const codexTranscript: TranscriptShape = {
  // The process holds its transcripts open, its subagents' among them.
  locate: (site) =>
    site
      .openFiles()
      .filter(
        (path) => /\/rollout-[^/]*\.jsonl$/.test(path) && !site.head(path).includes('"source":{"subagent"'),
      ),

  // A `response_item` repeats each message, so only the event is read.
  read(record) {
    if (dig(record, 'type') !== 'event_msg' || dig(record, 'payload.type') !== 'item_completed')
      return undefined;
    const type = dig(record, 'payload.item.type');
    if (type !== 'UserMessage' && type !== 'AgentMessage') return undefined;
    return utterance(
      type === 'UserMessage' ? 'user' : 'agent',
      dig(record, 'payload.item.content'),
      dig(record, 'timestamp'),
    );
  },
};
