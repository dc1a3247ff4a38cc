export { settleOrphans } from './deliver.ts'; // MOVED
