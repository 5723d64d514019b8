import type { ReactNode } from 'react';
import { Group, Panel, Separator, type Layout } from 'react-resizable-panels';
import { create } from 'zustand';
import { persistStore } from './persist-store';
import styles from './layout.module.css';

const useLayouts = create<Record<string, Layout>>(() => ({}));
void persistStore(useLayouts, 'panes');

interface SplitProps {
  /** The name under which the size is remembered. */
  id: string;
  /** `horizontal` puts the panes side by side. */
  direction?: 'horizontal' | 'vertical';
  /** Of the first pane: pixels, which stay as the window grows, or a share such as `'40%'`. */
  size?: number | string;
  /** The least pixels for each pane. */
  min?: [number, number];
  /** A pane is left out while it is false, and the other keeps its state. */
  children: [ReactNode, ReactNode];
}

export function Split({
  id,
  direction = 'horizontal',
  size = '50%',
  min = [120, 120],
  children,
}: SplitProps): ReactNode {
  const both = !children.includes(false);
  return (
    <Group
      orientation={direction}
      className={styles.split}
      defaultLayout={both ? useLayouts.getState()[id] : undefined}
      onLayoutChanged={(layout, { isUserInteraction }) => isUserInteraction && useLayouts.setState({ [id]: layout })}
    >
      {children[0] !== false && (
        <Panel
          id={`${id}-first`}
          defaultSize={size}
          minSize={min[0]}
          groupResizeBehavior={typeof size === 'number' ? 'preserve-pixel-size' : undefined}
        >
          <div className="fill">{children[0]}</div>
        </Panel>
      )}
      {both && <Separator aria-label={`Resize ${id}`} className={styles.separator} />}
      {children[1] !== false && (
        <Panel id={`${id}-second`} minSize={min[1]}>
          <div className="fill">{children[1]}</div>
        </Panel>
      )}
    </Group>
  );
}
