import { entryFrom, TOOL_CALL, type TranscriptFormat, valueAt } from './format.ts';

export const codexTranscript: TranscriptFormat = {
  // The process holds its transcripts open, its subagents' among them.
  locate: (agent) =>
    agent
      .openFiles()
      .filter(
        (path) => /\/rollout-[^/]*\.jsonl$/.test(path) && !agent.head(path).includes('"source":{"subagent"'),
      ),

  // A `response_item` repeats each message, so words are read from the event alone.
  read(record) {
    if (valueAt(record, 'type') === 'response_item')
      return String(valueAt(record, 'payload.type')).endsWith('_call') ? TOOL_CALL : undefined;
    if (valueAt(record, 'type') !== 'event_msg' || valueAt(record, 'payload.type') !== 'item_completed')
      return undefined;
    const type = valueAt(record, 'payload.item.type');
    if (type !== 'UserMessage' && type !== 'AgentMessage') return undefined;
    return entryFrom(
      type === 'UserMessage' ? 'user' : 'agent',
      valueAt(record, 'payload.item.content'),
      valueAt(record, 'timestamp'),
    );
  },
};
