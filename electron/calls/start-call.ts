import { OPERATION_INFO } from '../../shared/protocol/operations';
import type { Core } from '../engine/core';
import type { Hook } from '../push/hook';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { RecordedSend } from '../transports/send-recorded';
import { configured, type CallPlan, type Step } from './call-plan';

// Loaded together with the first call, so that a command which makes none does not pay for the codec.
export { CallPlan } from './call-plan';
export { keepRequest } from './recall';
export { RunningCall } from './running-call';

/** Prepares the user's own request. With push, it also opens a hook, and carries its config where it can. */
export async function prepareFirstStep(
  core: Core,
  plan: CallPlan,
  writer: RecordingWriter,
  signal: AbortSignal,
): Promise<{ step: Step; send: RecordedSend; hook?: Hook }> {
  const { follow, pushVia, wire, operation } = plan.request;
  const creates = operation === 'CreateTaskPushNotificationConfig';
  const aboutTask = creates || ['payload', 'task'].includes(OPERATION_INFO[operation].returns);
  if (follow !== 'push' || wire || !aboutTask)
    return { step: plan.first, send: await plan.prepare(plan.first, writer, signal) };

  const hook = await core.webhook.open(plan.agent.address, writer.id);
  const { params } = plan.first;
  let step = plan.first;
  if (creates) step = { ...step, registers: hook.id, params: { ...params, ...hook.config } };
  else if (params.message && pushVia !== 'create') {
    step = { ...step, registers: hook.id, params: configured(params, { taskPushNotificationConfig: hook.config }) };
  }
  try {
    return { step, hook, send: await plan.prepare(step, writer, signal) };
  } catch (error) {
    await hook.discard();
    throw error;
  }
}
