import { CircleAlert, HardDrive, Monitor, Moon, PanelLeft, Sun, TriangleAlert } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { formatBytes, formatCount } from '../../shared/format';
import { host } from '../host/host';
import { useOverview } from '../recording/use-overview';
import { classes, Menu, Tooltip, usePull, useTheme } from '../ui';
import { runCommand } from './commands';
import { contributions, Slots } from './registry';
import styles from './shell.module.css';
import { useActiveRecordingId } from './tab-store';

export function StatusBar(): ReactNode {
  return (
    <footer className={styles.statusBar}>
      <Tooltip content="Show or hide the sidebar">
        <StatusButton aria-label="Show or hide the sidebar" onClick={() => runCommand('view.sidebar')}>
          <PanelLeft aria-hidden />
        </StatusButton>
      </Tooltip>
      <Slots of={contributions('statusBarItems')} props={{}} />
      <span className="grow" />
      <FindingCounts />
      <DiskUse />
      <ThemeMenu />
    </footer>
  );
}

export function StatusButton({ className, ...rest }: ComponentProps<'button'>): ReactNode {
  return <button type="button" className={classes(styles.statusButton, className)} {...rest} />;
}

function FindingCounts(): ReactNode {
  const summary = useOverview(useActiveRecordingId(), 200).data?.summary;
  if (!summary) return null;
  return (
    <StatusButton onClick={() => runCommand('recording.findings')}>
      <span data-tone={summary.errors ? 'danger' : 'neutral'}>
        <CircleAlert aria-hidden /> {formatCount(summary.errors, 'error')}
      </span>
      <span data-tone={summary.warnings ? 'warning' : 'neutral'}>
        <TriangleAlert aria-hidden /> {formatCount(summary.warnings, 'warning')}
      </span>
    </StatusButton>
  );
}

function DiskUse(): ReactNode {
  const { data } = usePull('disk', () => host.engine.recordings.diskUse(), {
    on: { historyChanged: true },
    every: 2000,
  });
  if (!data) return null;
  return (
    <Menu
      items={[
        { heading: `${formatCount(data.recordings, 'recording')} on disk` },
        { label: 'Copy the path of the data folder', run: () => host.copyText(data.folder) },
        { label: 'Clear history…', danger: true, run: () => runCommand('history.clear') },
      ]}
    >
      <StatusButton title={data.folder}>
        <HardDrive aria-hidden /> {formatBytes(data.bytes)} on disk
      </StatusButton>
    </Menu>
  );
}

const THEMES = { system: ['System', Monitor], light: ['Light', Sun], dark: ['Dark', Moon] } as const;

function ThemeMenu(): ReactNode {
  const choice = useTheme((theme) => theme.choice);
  const Icon = THEMES[choice][1];
  return (
    <Menu
      items={Object.entries(THEMES).map(([theme, [label]]) => ({
        label,
        checked: theme === choice,
        run: () => runCommand(`theme.${theme}`),
      }))}
    >
      <StatusButton aria-label="Theme" title="Theme">
        <Icon aria-hidden />
      </StatusButton>
    </Menu>
  );
}
