import { testEveryAgent } from './every-agent.ts';

testEveryAgent(1);
