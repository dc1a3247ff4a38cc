export { cleanText } from '../text.ts'; // MOVED
