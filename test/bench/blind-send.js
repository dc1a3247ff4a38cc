// The baseline: types, waits, presses Enter, and never looks at the pane.
import { create } from '@composio/ao-plugin-runtime-tmux';

const [session, text] = process.argv.slice(2);
await create().sendMessage({ id: session }, text);
