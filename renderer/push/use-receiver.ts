import type { ReceiverStatus } from '../../shared/api/push';
import { host } from '../host/host';
import { usePull, type Pulled, type Tone } from '../ui';

export function useReceiver(): Pulled<ReceiverStatus> {
  return usePull('receiver', () => host.engine.push.status(), { on: { receiverChanged: true } });
}

/** In a few words. Anything but plain listening on loopback is spelled out, so that it is not left on by mistake. */
export function describeReceiver({ address, problem, answer, settings }: ReceiverStatus): { text: string; tone: Tone } {
  if (problem) return { text: 'cannot listen', tone: 'danger' };
  const unusual = [
    settings.exposed && 'open to the network',
    { accept: '', fail: 'answering 500', stall: 'stalling' }[answer],
  ].filter(Boolean);
  const usualTone = address ? 'success' : 'neutral';
  return { text: [address ?? 'idle', ...unusual].join(' · '), tone: unusual.length > 0 ? 'warning' : usualTone };
}
