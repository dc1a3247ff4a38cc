export { choiceInWords } from './choose.ts'; // MOVED
