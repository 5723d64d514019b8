import type { Agent } from '../../../shared/card/agent';
import { headerFields } from '../../../shared/masking/credential-fields';
import { sendsMessage } from '../../../shared/protocol/wire';
import { defaultOperation, type Draft } from './draft';

/** The same request for another agent. Addresses, credentials and consent belong to the first, and stay behind. */
export function withAgent(draft: Draft, agent: Pick<Agent, 'address' | 'streaming'> | undefined): Draft {
  const { params, shelved, extras, follow, pushVia, extensions, timeoutSeconds, disconnectAfter } = draft;
  const portable = { params, shelved, extras, follow, pushVia, extensions, timeoutSeconds, disconnectAfter };
  const isPlainSend = sendsMessage(draft.operation) && !follow;
  return {
    ...portable,
    agent: agent?.address ?? '',
    operation: agent && isPlainSend ? defaultOperation(agent) : draft.operation,
    headers: draft.headers?.filter((header) => headerFields(header).length === 0),
  };
}
