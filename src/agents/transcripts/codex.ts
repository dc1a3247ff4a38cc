import { dig, TOOL_CALL, type TranscriptShape, utterance } from './shape.ts';

export const codexTranscript: TranscriptShape = {
  // The process holds its transcripts open, its subagents' among them.
  locate: (site) =>
    site
      .openFiles()
      .filter(
        (path) => /\/rollout-[^/]*\.jsonl$/.test(path) && !site.head(path).includes('"source":{"subagent"'),
      ),

  // A `response_item` repeats each message, so words are read from the event alone.
  read(record) {
    if (dig(record, 'type') === 'response_item')
      return String(dig(record, 'payload.type')).endsWith('_call') ? TOOL_CALL : undefined;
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
