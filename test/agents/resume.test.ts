import { expect, test } from 'vitest';
import { profileOfCommand, restartCommand, sessionIdIn } from '../../src/agents/resume.ts';
import { Profiles } from '../../src/fleet/profiles.ts';

const profiles = new Profiles();
const UUID = '0b0c9a52-7d1e-4c3f-9a55-1f2e3d4c5b6a';

test.each([
  ['claude', 'claude', 'claude --resume ID'],
  ['claude', `claude --model opus 'fix it; now'`, 'claude --model opus --resume ID'],
  ['claude', 'claude --dangerously-skip-permissions go', 'claude --dangerously-skip-permissions --resume ID'],
  ['claude', 'claude --resume OLD --fork-session --verbose', 'claude --verbose --resume ID'],
  ['claude', 'claude --resume=OLD -c /review', 'claude --resume ID'],
  ['claude', 'claude -w feature --add-dir a b -n x', 'claude --add-dir a b -n x --resume ID'],
  [
    'claude',
    `claude --append-system-prompt 'a && b' -- -x`,
    `claude --append-system-prompt 'a && b' --resume ID`,
  ],
  ['claude', 'cd claude && A=1 claude "$(cat a.md)" 2>log', 'cd claude && A=1 claude --resume ID 2>log'],
  ['claude', 'env -u X /opt/bin/claude hello; echo bye', 'env -u X /opt/bin/claude --resume ID ; echo bye'],
  ['claude', `bash run.sh --continue 'fix it'`, 'bash run.sh --resume ID'],
  ['claude', `./run.sh 'fix it'`, './run.sh --resume ID'],
  ['claude', `claude --new-switch 'fix it' --verbose`, 'claude --verbose --resume ID --new-switch'],
  ['claude', 'claude --new-switch "$BRIEF"', 'claude --resume ID --new-switch'],
  ['claude', 'claude --new-flag word -X ~/a', 'claude --new-flag=word -X="$HOME"/a --resume ID'],
  ['claude', `claude > log 'fix it' < brief.md`, 'claude --resume ID > log'],
  ['claude', `claude '- fix it'`, 'claude --resume ID'],
  ['claude', 'cd a && A=1 /bin/sh run.sh hello', 'cd a && A=1 /bin/sh run.sh --resume ID'],
  ['claude', `cc -c 'fix it'`, 'cc --resume ID'],
  ['claude', 'npx -y @anthropic-ai/claude-code hello', 'npx -y @anthropic-ai/claude-code --resume ID'],
  ['gemini', 'gemini --include-directories a hello', 'gemini --include-directories a --resume ID'],
  ['pi', 'pi -xt bash -nt hello', 'pi -xt bash -nt --session ID'],
  ['codex', `codex -c a=1 --search 'fix it'`, 'codex -c a=1 --search resume ID'],
  ['codex', 'codex resume --last -m x', 'codex -m x resume ID'],
  ['codex', 'codex resume OLD', 'codex resume ID'],
  ['gemini', `gemini -y -i 'fix it' -r latest`, 'gemini -y --resume ID'],
  ['qwen', 'qwen --yolo hello -c', 'qwen --yolo --resume ID'],
  ['grok', 'grok --always-approve hello -s OLD', 'grok --always-approve --resume ID'],
  ['copilot', 'copilot --yolo -i hello --resume OLD', 'copilot --yolo --resume=ID'],
  ['opencode', 'opencode -c shop --prompt hello', 'opencode shop --session ID'],
  ['kilo', 'kilo -s OLD --auto', 'kilo --auto --session ID'],
  ['pi', 'pi -nt @a.md hello --model x', 'pi -nt --model x --session ID'],
  ['omp', 'omp --auto-approve hello --model=x', 'omp --auto-approve --model=x --resume=ID'],
  ['kimi', 'kimi -y -S OLD', 'kimi -y --session ID'],
  ['cline', 'cline -i hello -c shop', 'cline -i -c shop --id ID'],
])('%s: %s is resumed by %s', (kind, command, resumed) => {
  expect(restartCommand(command, profiles.of(kind), 'ID')).toBe(resumed);
});

test("a command's own session stands only until another has been seen", () => {
  const restart = (id) => restartCommand('claude --resume OLD hello', profiles.of('claude'), id);
  expect([restart(undefined), restart(null)]).toEqual(['claude --resume OLD', 'claude']);
});

test.each([`sh -c "claude 'fix it'"`, 'cat brief.md | claude', `./run.sh 'fix it'; ./tidy.sh`])(
  '%s is never run again, since its prompt cannot be left out',
  (command) => expect(restartCommand(command, profiles.of('claude'), 'ID')).toBeUndefined(),
);

test('an agent that cannot resume is run again only if its command has no prompt', () => {
  const restart = (line) => restartCommand(line, { ...profiles.of('claude'), resume: undefined }, null);
  expect([restart('claude chat -v'), restart(`claude 'fix it'`)]).toEqual(['claude chat -v', undefined]);
});

test('a command shows its kind, unless a script hides it', () => {
  const kinds = ['A=1 /bin/codex -m claude', './run.sh'].map(
    (line) => profileOfCommand(line, profiles.all)?.kind,
  );
  expect(kinds).toEqual(['codex', undefined]);
});

test('an id is the last in the path, and never a flag', () => {
  const path = `/tmp/${UUID.replace('0b', 'ff')}/${UUID}.jsonl`;
  expect(sessionIdIn(profiles.of('claude'), `${path}\n{"uuid":"${UUID.replace('0b', 'ee')}"}`)).toBe(UUID);
  expect(sessionIdIn(profiles.of('gemini'), 'a.jsonl\n{"sessionId":"--yolo"}')).toBeUndefined();
});
