export { submitFound } from './draft.ts'; // MOVED
