/** How each provider's API carries a reply. aimock cannot put thinking between two texts, or end as these do. */

export type Protocol = 'anthropic' | 'chat' | 'responses' | 'gemini';
export type Block = { text: string } | { thinking: string } | { tool: string; input: object | string };
export type Stop = 'end' | 'limit' | 'filter';

interface Message {
  /** Differs from every other reply's. */
  id: string;
  model: string;
  blocks: Block[];
  stop: Stop;
  inputTokens: number;
}

/** A reply as one body, and as a stream's events. A dropped or hung stream never sends `closing`. */
interface Encoded {
  whole: object;
  opening: string[];
  closing: string[];
}

const OUTPUT_TOKENS = 20;
const data = (body: object) => `data: ${JSON.stringify(body)}\n\n`;
export const event = (type: string, body: object = {}) => `event: ${type}\n${data({ type, ...body })}`;
const callsTool = (blocks: Block[]) => blocks.some((block) => 'tool' in block);

export function protocolOf(path: string): Protocol | undefined {
  if (/\/messages(\?|$)/.test(path)) return 'anthropic';
  if (path.endsWith('/chat/completions')) return 'chat';
  if (path.endsWith('/responses')) return 'responses';
  return /generateContent/i.test(path) ? 'gemini' : undefined;
}

function anthropic({ id, model, blocks, stop, inputTokens }: Message): Encoded {
  const reasons = {
    end: callsTool(blocks) ? 'tool_use' : 'end_turn',
    limit: 'max_tokens',
    filter: 'refusal',
  };
  const usage = { input_tokens: inputTokens, output_tokens: OUTPUT_TOKENS };
  const head = { id: `msg_${id}`, type: 'message', role: 'assistant', model, stop_sequence: null, usage };
  const parts = blocks.map((block, index) => {
    if ('text' in block)
      return {
        full: { type: 'text', ...block },
        empty: { text: '' },
        deltas: [{ type: 'text_delta', ...block }],
      };
    if ('thinking' in block)
      return {
        full: { type: 'thinking', ...block, signature: 'c2ln' },
        empty: { thinking: '', signature: '' },
        deltas: [
          { type: 'thinking_delta', ...block },
          { type: 'signature_delta', signature: 'c2ln' },
        ],
      };
    return {
      full: { type: 'tool_use', id: `toolu_${id}_${index}`, name: block.tool, input: block.input },
      empty: { input: {} },
      deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }],
    };
  });
  const events = parts.flatMap(({ full, empty, deltas }, index) => [
    event('content_block_start', { index, content_block: { ...full, ...empty } }),
    ...deltas.map((delta) => event('content_block_delta', { index, delta })),
    event('content_block_stop', { index }),
  ]);
  return {
    whole: { ...head, content: parts.map(({ full }) => full), stop_reason: reasons[stop] },
    opening: [
      event('message_start', { message: { ...head, content: [], stop_reason: null } }),
      ...events.slice(0, -1),
    ],
    closing: [
      ...events.slice(-1),
      event('message_delta', { delta: { stop_reason: reasons[stop], stop_sequence: null }, usage }),
      event('message_stop'),
    ],
  };
}

function chat({ id, model, blocks, stop, inputTokens }: Message): Encoded {
  const reasons = {
    end: callsTool(blocks) ? 'tool_calls' : 'stop',
    limit: 'length',
    filter: 'content_filter',
  };
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: OUTPUT_TOKENS,
    total_tokens: inputTokens + OUTPUT_TOKENS,
  };
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = (delta: object, finish_reason: string = null, more = {}) =>
    data({
      ...head,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta, finish_reason }],
      ...more,
    });
  const calls = blocks
    .filter((block) => 'tool' in block)
    .map(({ tool, input }, index) => ({
      index,
      id: `call_${id}_${index}`,
      type: 'function',
      function: { name: tool, arguments: JSON.stringify(input) },
    }));
  const content = blocks.map((block) => ('text' in block ? block.text : '')).join('');
  const message = { role: 'assistant', content, ...(calls.length > 0 && { tool_calls: calls }) };
  return {
    whole: {
      ...head,
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason: reasons[stop] }],
      usage,
    },
    opening: [
      chunk({ role: 'assistant', content: '' }),
      ...blocks
        .filter((block) => !('tool' in block))
        .map((block) =>
          chunk('text' in block ? { content: block.text } : { reasoning_content: block.thinking }),
        ),
      ...calls.map((call) => chunk({ tool_calls: [call] })),
    ],
    closing: [chunk({}, reasons[stop], { usage }), 'data: [DONE]\n\n'],
  };
}

function responses({ id, model, blocks, stop, inputTokens }: Message): Encoded {
  const parts = blocks.map((block, index) => {
    const item_id = `item_${id}_${index}`;
    if ('text' in block)
      return {
        item: {
          id: item_id,
          type: 'message',
          role: 'assistant',
          content: [{ type: 'output_text', ...block, annotations: [] }],
        },
        empty: { content: [] },
        deltas: [
          event('response.output_text.delta', {
            item_id,
            output_index: index,
            content_index: 0,
            delta: block.text,
          }),
        ],
      };
    if ('thinking' in block)
      return {
        item: { id: item_id, type: 'reasoning', summary: [{ type: 'summary_text', text: block.thinking }] },
        empty: { summary: [] },
        deltas: [
          event('response.reasoning_summary_text.delta', {
            item_id,
            output_index: index,
            summary_index: 0,
            delta: block.thinking,
          }),
        ],
      };
    // Codex groups some tools, as in `multi_agent_v1.spawn_agent`.
    const [name, namespace] = block.tool.split('.').reverse();
    const call = { name, namespace, call_id: `call_${id}_${index}`, arguments: JSON.stringify(block.input) };
    return { item: { id: item_id, type: 'function_call', ...call }, empty: { arguments: '' }, deltas: [] };
  });
  const events = parts.flatMap(({ item, empty, deltas }, output_index) => [
    event('response.output_item.added', { output_index, item: { ...item, ...empty } }),
    ...deltas,
    event('response.output_item.done', { output_index, item }),
  ]);
  const head = { id: `resp_${id}`, object: 'response', model };
  const status = stop === 'end' ? 'completed' : 'incomplete';
  const whole = {
    ...head,
    status,
    incomplete_details: {
      end: null,
      limit: { reason: 'max_output_tokens' },
      filter: { reason: 'content_filter' },
    }[stop],
    output: parts.map(({ item }) => item),
    usage: {
      input_tokens: inputTokens,
      output_tokens: OUTPUT_TOKENS,
      total_tokens: inputTokens + OUTPUT_TOKENS,
    },
  };
  return {
    whole,
    opening: [
      event('response.created', { response: { ...head, status: 'in_progress', output: [] } }),
      ...events.slice(0, -1),
    ],
    closing: [...events.slice(-1), event(`response.${status}`, { response: whole })],
  };
}

function gemini({ id, model, blocks, stop, inputTokens }: Message): Encoded {
  const parts = blocks.map((block) => {
    if ('tool' in block) return { functionCall: { name: block.tool, args: block.input } };
    return 'text' in block ? block : { text: block.thinking, thought: true };
  });
  const body = (parts: object[], finishReason?: string) => ({
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason }],
    usageMetadata: {
      promptTokenCount: inputTokens,
      candidatesTokenCount: OUTPUT_TOKENS,
      totalTokenCount: inputTokens + OUTPUT_TOKENS,
    },
    modelVersion: model,
    responseId: id,
  });
  const reason = { end: 'STOP', limit: 'MAX_TOKENS', filter: 'SAFETY' }[stop];
  return {
    whole: body(parts, reason),
    opening: parts.map((part) => data(body([part]))),
    closing: [data(body([{ text: '' }], reason))],
  };
}

export const ENCODERS = { anthropic, chat, responses, gemini };
