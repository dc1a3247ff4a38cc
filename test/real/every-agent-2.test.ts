import { testEveryAgent } from './every-agent.ts';

testEveryAgent('ci', 2);
