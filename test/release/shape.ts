const EVIDENCE_KINDS = ['echo', 'transcript', 'read'];

/** Scripts switch on these, so the same case must give the same value. Of other fields only the type is held. */
const HELD_BY_VALUE = new Set([
  ...['state', 'status', 'reason', 'error', 'code', 'cause', 'name', 'to', 'from', 'host', 'you', 'text'],
  ...['typed', 'repeat', 'reached', 'running', 'delivered', 'isError', 'idempotencyKey', 'part', 'parts'],
  ...[
    'answer',
    'answerSource',
    'answerCut',
    'answered',
    'problems[]',
    'blockedBy',
    'effect',
    'closed',
    'tracked',
  ],
]);

/**
 * What each path holds, as in `{ '.timeline[].at': ['number'], '.status': ['"inbox"'] }`.
 * `toMatchObject` on two shapes lets a field be added, and fails if one is lost or changes its type.
 */
export function shapeOf(json: unknown) {
  const shape: Record<string, string[]> = {};
  function visit(value: unknown, path: string) {
    shape[path] = [...new Set([...(shape[path] ?? []), describe(value, path)])].sort();
    if (Array.isArray(value)) for (const item of value) visit(item, `${path}[]`);
    else if (value && typeof value === 'object')
      for (const [key, item] of Object.entries(value)) visit(item, `${path}.${key}`);
  }
  visit(json, '');
  return shape;
}

function describe(value: unknown, path: string) {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  // A transcript may prove what an echo once did, but no fourth kind may appear.
  if (path.endsWith('.evidence.kind'))
    return EVIDENCE_KINDS.includes(String(value)) ? 'known kind' : String(value);
  const isHeld = typeof value !== 'object' && HELD_BY_VALUE.has(path.split('.').at(-1));
  return isHeld ? JSON.stringify(value) : typeof value;
}
