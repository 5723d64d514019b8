import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { ruleOf, type RuleId } from '../../shared/rules/catalogue';
import { host } from '../host/host';
import { attempt, Button, Dialog, IconButton, showDialog, toast, usePull } from '../ui';
import styles from './doctor.module.css';

function setMuted(agent: string, rule: RuleId, muted: boolean): Promise<void> {
  return attempt(async () => {
    await host.engine.doctor.setMuted({ agent, rule, muted });
    if (muted) toast(`Muted “${ruleOf(rule).title}” for this agent.`, { undo: () => setMuted(agent, rule, false) });
  });
}

export function MuteButton({ agent, rule }: { agent: string; rule: RuleId }): ReactNode {
  return (
    <IconButton icon={BellOff} label="Mute this rule for this agent" onClick={() => setMuted(agent, rule, true)} />
  );
}

/** The rules that are muted for an agent, each with the way back. Without any, it shows `children`. */
export function MutedRules({ agent, children }: { agent: string; children?: ReactNode }): ReactNode {
  const rules = usePull(agent, () => host.engine.doctor.muted({ agent }), { on: { mutesChanged: true } }).data;
  if (!rules?.length) return rules && children;
  return (
    <section aria-label="Muted rules" className={styles.muted}>
      <span className="caption">Muted for this agent</span>
      <ul>
        {rules.map((rule) => (
          <li key={rule}>
            <span className="grow truncate">
              {ruleOf(rule).title} <code>{rule}</code>
            </span>
            <Button
              size="small"
              variant="ghost"
              aria-label={`Unmute ${rule}`}
              onClick={() => setMuted(agent, rule, false)}
            >
              Unmute
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function showMutedRules(agent: string): Promise<void> {
  return showDialog((close) => (
    <Dialog title="Muted rules" onClose={() => close()}>
      <MutedRules agent={agent}>
        <p className="muted">No rule is muted for this agent. Each finding has a button that mutes its rule.</p>
      </MutedRules>
    </Dialog>
  ));
}
