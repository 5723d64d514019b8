import { ChevronDown, Square } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { isInterrupted } from '../../../shared/protocol/states';
import { sendsMessage } from '../../../shared/protocol/wire';
import type { Overview } from '../../../shared/recording/views';
import { useCommand } from '../../app/commands';
import { host } from '../../host/host';
import { attempt, Button, Menu, type MenuItem } from '../../ui';
import { editAndResend } from '../open-request';
import { useActivity, type RequestData } from '../request-data';
import { resendInTab, sendDraft, type MessageIdChoice } from '../send-request';
import { useComposer } from '../use-composer';
import styles from './toolbar.module.css';

/** Send turns into Stop only after this many milliseconds, so that a double click does not undo itself. */
const SLOW_START = 400;

function useSlowStart(starting: AbortController | undefined): AbortController | undefined {
  const [slow, setSlow] = useState<AbortController>();
  useEffect(() => {
    const timer = setTimeout(() => setSlow(starting), SLOW_START);
    return () => clearTimeout(timer);
  }, [starting]);
  return slow === starting ? slow : undefined;
}

export function SendButton({ data, overview }: { data: RequestData; overview?: Overview }): ReactNode {
  const { tabId, draft } = useComposer();
  const { recordingId, sent } = data;
  const starting = useActivity((all) => all[tabId]?.starting);
  const slowStart = useSlowStart(starting);
  const live = overview !== undefined && overview.openExchanges > 0;
  const isRepeat = sent?.operation === draft.operation || (sendsMessage(draft.operation) && live);
  // A stream may stay open while its task waits for the user (§7.6.1), and other calls can be made beside one.
  const stops = slowStart !== undefined || (live && isRepeat && !isInterrupted(overview.task?.state));
  const last = recordingId && sent ? { recordingId, exchange: sent.exchange } : undefined;
  const lastWasMessage = Boolean(last && sendsMessage(sent!.operation));

  const stop = (): Promise<void> =>
    attempt(() => (slowStart ? slowStart.abort() : host.engine.calls.stop({ recordingId: recordingId! })));
  const repeat = (messageId: MessageIdChoice) => (): unknown => last && resendInTab(tabId, last, messageId);
  function send(): Promise<void> {
    // The message stays, to be saved or sent again, and is selected so that typing replaces it.
    if (document.activeElement?.ariaLabel === 'Message') (document.activeElement as HTMLTextAreaElement).select();
    return sendDraft(tabId);
  }
  useCommand('request.send', stops ? stop : send);
  useCommand('request.resend', repeat('new'), lastWasMessage);
  useCommand('request.resendSame', repeat('same'), lastWasMessage);

  const items: MenuItem[] = [
    {
      label: 'Resend with a new messageId',
      shortcut: 'Mod+Shift+Enter',
      disabled: !lastWasMessage,
      run: repeat('new'),
    },
    {
      label: 'Resend with the same messageId',
      hint: 'Is it idempotent?',
      disabled: !lastWasMessage,
      run: repeat('same'),
    },
    {
      label: 'Edit the last request in a new tab',
      disabled: !last,
      run: () => editAndResend(recordingId!, sent!.exchange),
    },
  ];
  if (stops && !slowStart) {
    const label = draft.operation === 'SubscribeToTask' ? 'Open another stream' : 'Send without stopping';
    items.unshift({ label, run: send }, 'separator');
  }

  const variant = stops ? 'danger' : 'primary';
  return (
    <>
      {live && !stops && (
        <Button icon={Square} onClick={stop}>
          Stop
        </Button>
      )}
      <div className={styles.send}>
        <Button
          variant={variant}
          icon={stops ? Square : undefined}
          busy={starting !== undefined}
          shortcut="Mod+Enter"
          onClick={stops ? stop : send}
        >
          {stops ? 'Stop' : 'Send'}
        </Button>
        <Menu items={items}>
          <Button variant={variant} icon={ChevronDown} aria-label="Repeat" />
        </Menu>
      </div>
    </>
  );
}
