// Keeps the agents' own prompts and tool descriptions out of fixtures, and every record in its place.
const CUT = '[cut]';
const LONGEST_TEXT = 1200;
const LONGEST_LIST = 3000;

const INSTRUCTIONS = new Set([
  'addedLines',
  'base_instructions',
  'developer_instructions',
  'gitStatus',
  'hookTextLead',
  'rendered',
  'replacement_history',
  'sections',
  'shape',
  'systemPrompt',
  'thread_settings',
  'tools',
  'toolsAdded',
  'transformedContent',
]);

/** The types of record, or of a part of one, that only tell the model how to behave or repeat a request. */
const BRIEFINGS =
  /^(api-request.*|prompt_snapshot|\w+_listing\w*|\w+_delta|environment|session_context|remote_session_change|plan_mode|world_state|system\.message|llm\.tools_snapshot)$/;
const LABELS = ['type', 'role', 'id', 'uuid', 'parentUuid', 'parentId', 'timestamp', 'time'];
/** Words that an agent puts in the person's mouth. Those that tell of a task's end are needed whole. */
const REMINDER = /^\s*<(system[-_]reminder|\w+_context)\b/;
const TELLS_OF_TASK =
  /^[\s\S]{0,500}(task-notification|While you were idle|[Bb]ackground .*(completed|finished)|END_)/;

const cutMiddle = (text: string, head: number, tail: number) =>
  `${text.slice(0, head)}[cut ${text.length - head - tail}]${text.slice(-tail)}`.toWellFormed();

function trimmedText(text: string) {
  if (text.length > 200 && REMINDER.test(text) && !TELLS_OF_TASK.test(text)) return cutMiddle(text, 80, 40);
  return text.length > LONGEST_TEXT ? cutMiddle(text, 400, 300) : text;
}

function trimmedFields(fields: Record<string, unknown>) {
  const isBriefing = BRIEFINGS.test(String(fields.type)) || fields.role === 'developer';
  // Gemini describes the tool anew in each call of it.
  const isCut = (key: string) => INSTRUCTIONS.has(key) || (key === 'description' && 'displayName' in fields);
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([key]) => !isBriefing || LABELS.includes(key))
      .map(([key, field]) => [key, field && isCut(key) ? CUT : trimmed(field)]),
  );
}

export function trimmed(value: unknown): unknown {
  if (typeof value === 'string') return trimmedText(value);
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value)) return trimmedFields(value as Record<string, unknown>);
  const items = value.map(trimmed);
  const isBlob = items.length > 12 && JSON.stringify(items).length > LONGEST_LIST;
  return isBlob ? [items[0], `[cut ${items.length - 2} items]`, items.at(-1)] : items;
}
