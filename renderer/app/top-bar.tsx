import { Globe, Search } from 'lucide-react';
import { useRef, type FormEvent, type ReactNode } from 'react';
import { Button, Kbd, Spinner, TextInput } from '../ui';
import { runCommand, useCommand } from './commands';
import { connect, useConnection } from './connect';
import logo from '../../assets/icon.svg';
import { contributions, Slots } from './registry';
import styles from './shell.module.css';
import { useTabs } from './tab-store';

export function TopBar(): ReactNode {
  const { text, pending, failure } = useConnection();
  const input = useRef<HTMLInputElement>(null);
  const selectAddress = (): void => {
    input.current?.focus();
    input.current?.select();
  };
  useCommand('agent.address', selectAddress);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (text.trim()) void connect(text);
    else selectAddress();
  }

  return (
    <header className={styles.topBar}>
      <h1 className={styles.brand}>
        <img src={logo} alt="" /> A2A Lens
      </h1>
      <form className={styles.address} onSubmit={submit}>
        {pending === undefined ? <Globe aria-hidden /> : <Spinner label="Reading the agent's card" />}
        <TextInput
          ref={input}
          mono
          aria-label="Agent URL"
          aria-invalid={failure?.address === text}
          placeholder="Agent URL, such as localhost:9999"
          autoFocus={useTabs.getState().tabs.length === 0}
          value={text}
          onChange={(event) => useConnection.setState({ text: event.target.value })}
        />
        <Button type="submit">Connect</Button>
      </form>
      <div className={styles.topItems}>
        <Slots of={contributions('topBarItems')} props={{}} />
        <button type="button" className={styles.paletteButton} onClick={() => runCommand('view.palette')}>
          <Search aria-hidden />
          <span className="grow truncate">Search or run…</span>
          <Kbd shortcut="Mod+K" />
        </button>
      </div>
    </header>
  );
}
