import { Sparkles } from 'lucide-react';
import { useTransition, type ReactNode } from 'react';
import { Button, Kbd } from '../ui';
import { runCommand, shortcutOf } from './commands';
import { connectToDemo } from './connect';
import logo from '../../assets/icon.svg';
import { contributions, Slots } from './registry';
import styles from './shell.module.css';

const STEP_TITLES: Record<string, string> = {
  'agent.address': 'Enter an address',
  'file.open': 'Open a file, or drop one here',
  'view.palette': 'See all commands',
};

export function Welcome(): ReactNode {
  const [starting, start] = useTransition();
  const steps = contributions('commands').filter(({ id }) => id in STEP_TITLES);
  return (
    <div className={styles.welcome}>
      <img src={logo} alt="" />
      <h2>See what your agent really says</h2>
      <p>Enter its URL above. A2A Lens reads its card, records every byte of each call, and explains what is wrong.</p>
      <div className="row">
        <Button variant="primary" icon={Sparkles} busy={starting} onClick={() => start(connectToDemo)}>
          Try the demo agent
        </Button>
        <Slots of={contributions('welcomeActions')} props={{}} />
      </div>
      <small>It runs on this computer, and needs no model or key.</small>
      <div className={styles.steps}>
        {steps.map((step) => (
          <button key={step.id} type="button" onClick={() => runCommand(step.id)}>
            {step.icon && <step.icon aria-hidden />}
            <span className="grow">{STEP_TITLES[step.id]}</span>
            <Kbd shortcut={shortcutOf(step)!} />
          </button>
        ))}
      </div>
    </div>
  );
}
