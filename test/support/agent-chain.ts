import { randomUUID } from 'node:crypto';
import { startScriptedAgent } from './scripted-agent';

/** Sends a message over JSON-RPC to the address that an agent's card gives, as a user's own client would. */
export async function sendTo(url: string, text: string, { headers = {}, message = {} } = {}): Promise<any> {
  const card: any = await (await fetch(`${url}/.well-known/agent-card.json`)).json();
  const params = { message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...message } };
  const response = await fetch(card.supportedInterfaces[0].url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: randomUUID(), method: 'SendMessage', params }),
  });
  return response.json();
}

export function traceparent(traceId: string) {
  return { traceparent: `00-${traceId}-${randomUUID().replaceAll('-', '').slice(0, 16)}-01` };
}

/** An agent that asks the agents at `helpers`, within its caller's trace, before it completes a task. */
export async function startDelegatingAgent(name: string, card = {}) {
  const helpers: string[] = [];
  const agent = await startScriptedAgent(
    async ({ headers, params, result }) => {
      const traceId = String(headers.traceparent).split('-')[1];
      const question = `About “${params.message.parts[0].text}”`;
      for (const url of helpers) await sendTo(url, question, { headers: traceId ? traceparent(traceId) : {} });
      result({ task: { id: randomUUID(), contextId: randomUUID(), status: { state: 'TASK_STATE_COMPLETED' } } });
    },
    { card: { name, ...card } },
  );
  return { ...agent, helpers };
}
