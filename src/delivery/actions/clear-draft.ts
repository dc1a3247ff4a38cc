export { emptyBox } from './draft.ts'; // MOVED
