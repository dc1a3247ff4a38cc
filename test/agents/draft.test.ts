import { expect, test } from 'vitest';
import { classify } from '../rig/profiles.ts';
import { captured, drawn, RULE, reworded, withoutColours, withoutFacts } from './frames.ts';

const draftIn = (...box: string[]) =>
  classify(drawn('claude', [RULE, ...box, RULE, '  ⏸ manual mode on'])).draft;

test.each([
  ['a no-break space', '❯\u00a0', ''],
  ['a dim suggestion', '❯ \x1b[7mr\x1b[0;2mun the tests\x1b[0m', ''],
  ['a grey suggestion', '❯ \x1b[38;2;153;153;153mrun the tests\x1b[0m', ''],
  ['a suggestion that trails typed text', '❯ run \x1b[7mt\x1b[0;2mhe tests\x1b[0m', 'run'],
  ['one letter under the cursor', '❯ \x1b[7my\x1b[0m', 'y'],
  ['a dim paste marker', '❯ \x1b[2m[Pasted text #1 +9 lines]\x1b[0m', '[Pasted text #1 +9 lines]'],
  ['shell mode', '! ls', '!ls'],
])('%s', (_, row, draft) => {
  expect(draftIn(row)).toBe(draft);
});

test('dimness that runs on from the rows above hides no draft', () => {
  const frame = drawn('claude', ['\x1b[2m✻ Baked for 2s', '', RULE, '❯ run the tests', RULE]);
  expect(classify(frame).draft).toBe('run the tests');
});

test('a box has no greatest height', () => {
  const rest = Array.from({ length: 60 }, () => '日本語のテスト');
  expect(draftIn('❯ 始', ...rest.map((row) => `  ${row}`))).toBe(['始', ...rest].join('\n'));
});

test("a placeholder's words are a draft when the colours or the cursor say so", () => {
  const words = 'Ask Codex to do anything';
  const typed = reworded(captured('codex/draft-one-line'), 'please review the parser', words);
  expect(classify(withoutFacts(typed))).toMatchObject({ state: 'draft', draft: words });
  expect(classify(withoutColours(typed))).toMatchObject({ state: 'draft', draft: words });
});

test('a suggestion that nothing gives away is taken for a draft', () => {
  expect(classify(withoutColours(captured('grok/minimal-idle'))).state).toBe('draft');
});

test.each(['claude', 'gemini', 'opencode', 'copilot', 'pi', 'qwen'])(
  '%s shows a clipped draft at 40 columns',
  (kind) => {
    expect(classify(captured(`${kind}/draft-taller-than-box-40x30`)).draftClipped).toBe(true);
    expect(classify(captured(`${kind}/draft-wrapped-40x30`)).draftClipped).toBe(false);
  },
);

test.each(['claude', 'codex', 'grok'])('%s shows when a draft is clipped', (kind) => {
  const { draft, draftClipped } = classify(captured(`${kind}/draft-taller-than-box`));
  expect(draftClipped).toBe(true);
  expect(draft).toMatch(/^[\w \n]+$/);
  expect(classify(captured(`${kind}/draft-wrapped-multiline`)).draftClipped).toBe(false);
});

test.each([
  ['qwen/idle-fresh', 'Type your message or @path/to/file'],
  ['gemini/idle-fresh', 'Type your message or @path/to/file'],
  ['opencode/idle-fresh', 'Ask anything'],
])('the placeholder in %s is known by its colour, in any words', (name, words) => {
  const frame = reworded(captured(name), words, 'Skriv nagot'.padEnd(words.length, 'x'));
  expect(classify(frame)).toMatchObject({ state: 'idle', draft: '' });
});

test.each([
  '輸入您的消息或 @ 檔案路徑',
  'メッセージを入力、@パス/ファイルでファイルを添付(D&D対応)',
  'Введите сообщение или @путь/к/файлу',
  'Nachricht eingeben oder @Pfad/zur/Datei',
  'Tapez votre message ou @chemin/vers/fichier',
  'Digite sua mensagem ou @caminho/do/arquivo',
  'Escriviu el vostre missatge o @camí/al/fitxer',
])("without colours, Qwen's %j is known by its outline, until the cursor has moved", (words) => {
  const frame = withoutColours(reworded(captured('qwen/zh-idle'), '输入您的消息或 @ 文件路径', words));
  expect(classify(frame)).toMatchObject({ state: 'idle', draft: '' });
  expect(classify({ ...frame, pane: { ...frame.pane, cursor_x: 20 } }).state).toBe('draft');
});

test.each(['Attachments: ', 'Pièces jointes : ', 'Вложения: '])(
  '%j above an empty box is a draft',
  (label) => {
    const frame = reworded(captured('qwen/zh-attachment'), '附件：', label);
    expect(classify(frame)).toMatchObject({ state: 'draft', draft: expect.stringMatching(/^\[.*\.png\]$/) });
  },
);

test.each([
  ['/agents', 'draft'],
  ['/agent', 'blocked'],
  ['/compact', 'blocked'],
])("%s, under opencode's menu with /agents first, reads as %s", (text, state) => {
  const frame = reworded(captured('opencode/slash-menu'), 'm/\x1b', `m${text}\x1b`);
  expect(classify(frame)).toMatchObject({ state, draft: text });
});
