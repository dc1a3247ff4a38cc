// Compiled and run in a project that has installed the package.
import { type Receipt, send } from 'readback';

const receipts: Receipt[] = await send('web', 'Run the tests');
for (const { status } of receipts) {
  // @ts-expect-error: there is no such status, which only the real types can tell.
  status satisfies 'sent';
  console.log(status);
}
