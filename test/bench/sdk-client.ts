// The official SDK's client on JSON-RPC, keeping nothing. Arguments: the agent's URL and a prompt.
import { SendMessageRequest } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';

const [url, text] = process.argv.slice(2) as [string, string];
const client = await new ClientFactory().createFromUrl(url);
const request = SendMessageRequest.fromJSON({ message: { messageId: 'sdk', role: 'ROLE_USER', parts: [{ text }] } });
let events = 0;
for await (const _event of client.sendMessageStream(request)) events++;
console.log(events);
