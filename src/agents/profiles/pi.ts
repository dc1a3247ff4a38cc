import type { BoxShape, Profile } from '../profile.ts';
import { piTranscript } from '../transcripts/pi.ts';

const BOX: BoxShape = { prompt: /^/, gutter: /^/, overflow: /^─.* [↑↓] \d+ more/ };

export const pi: Profile = {
  kind: 'pi',
  label: 'pi',
  version: '1.10.0',
  process: { names: ['pi'], paths: /\/pi-coding-agent\/dist\/(bundle\/)?cli\.js$/ },
  transcript: piTranscript,
  input: {
    submitKey: 'Enter',
    // Enter would steer the running turn.
    queueKey: 'Alt-Enter',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    pauseMs: 0,
    partialEcho: 'tail',
    markers: [
      { pattern: /^\[paste#\d+\+(\d+)lines?\]$/, counts: 'lines' },
      // Without white space, the paste's number runs into its size. An empty box starts again at #1.
      { pattern: /^\[paste#\d(\d+)chars\]$/, counts: 'chars' },
    ],
  },
  boxes: [
    {
      ...BOX,
      // A modal editor names its mode at the end of the bottom edge.
      edges: { top: /^──/, bottom: /^─+( ↓ \d+ more ─*)?( [A-Z][A-Z -]+)?$/, sameWidth: true },
      before: /\S/,
    },
    // An editor that moves the footer into its bottom edge.
    { ...BOX, edges: { top: /^─[─ ]/, bottom: /^─ \S.* ─{2,} \S.* ─$/, sameWidth: true } },
  ],
  placeholder: { styles: [] },
  widgets: [
    // With a custom editor, what the box's top edge would show has a row of its own.
    { name: 'compacting', head: /^ [⠁-⣿] .*compacting/i, styled: true, state: 'blocked' },
    { name: 'spinner', head: /^ ([⠁-⣿] \S|(\S{1,2} )?Working$)/, body: /^ \S/, styled: true, state: 'busy' },
    {
      name: 'queue',
      head: /^ (Steering|Follow-up): /,
      body: /^ ↳ /,
      duringTurn: true,
      queue: { item: /^ (Steering|Follow-up): /, trim: /^ ↳ .*|\.\.\.$/ },
    },
    // An extension's own rows.
    { name: 'extension', head: /\S/, touchesBox: true },
  ],
  // An echo has no mark. Paragraphs of a reply are one empty row apart, and messages two.
  history: { user: /^ ?/, lead: [/^$/, /^$/], shaded: true, gutter: /^ /, margin: /[│┃]$/ },

  dialog: { pointer: '→', top: /^─{8}/ },
  rules: [
    { rule: 'resume-hint', state: 'exited', in: ['footer'], match: /^To resume this session:/ },
    {
      rule: 'jump-to-latest',
      state: 'scrolled',
      in: ['aboveBox'],
      match: /↓ Jump to latest( message)?( ·|$)/,
    },
    { rule: 'search', state: 'scrolled', in: ['unfocused'], match: /↑ \S+ · ↓ \S+ ─┘/ },
    {
      rule: 'external-editor',
      state: 'blocked',
      in: ['footer', 'tail'],
      match: /Pi will resume when the editor exits\.$/,
      question: 'An external editor is open',
    },
    // In this mode an editor may run a paste as commands.
    {
      rule: 'vim-normal-mode',
      state: 'blocked',
      in: ['box'],
      match: /─ (NORMAL|VISUAL|V-)[A-Z -]*$/,
      question: 'The box is in vim normal mode',
    },
    // pi parks the terminal's cursor in whatever has the keyboard. An extension's overlay leaves the box in view.
    {
      rule: 'overlay',
      state: 'blocked',
      in: ['unfocused'],
      match: /╭─.*╮/,
      question: 'An overlay has the keyboard',
    },
    // While it streams, a look in mid-redraw can find the cursor anywhere.
    {
      rule: 'unfocused',
      state: 'unknown',
      in: ['unfocused'],
      match: /\S/,
      unless: { in: ['screen'], match: /^(─+ )?[⠁-⣿] / },
    },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^→ \S/ },
    // A picker stands between the edges of the box.
    { rule: 'dialog', state: 'blocked', in: ['box'], match: /^─(?=.* → \S)(─* > |.* cancel ─+$)/ },
    { rule: 'dialog', state: 'blocked', in: ['tail'], match: /↑↓ navigate|\bescape\/ctrl\+c( to)? cancel/ },
    { rule: 'compacting', state: 'blocked', in: ['edge'], match: /^─+ [⠁-⣿] .*compacting/i },
    { rule: 'usage-limit', state: 'blocked', in: ['latest'], match: /^Error: .*hit your [\w ]*usage limit/ },
    { rule: 'spinner', state: 'busy', in: ['edge'], match: /^─+ ([⠁-⣿]|(\S+ )?Working\b)/ },
  ],
  endings: [
    { outcome: 'failed', match: /^Error: /, styled: true },
    { outcome: 'interrupted', match: /^Operation aborted$/, styled: true },
    { outcome: 'none', match: /^If this looks like a pi bug/, styled: true },
  ],
};
