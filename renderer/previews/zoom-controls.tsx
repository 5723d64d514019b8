import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../ui';
import styles from './preview.module.css';

const STEPS = [0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8, 16];

interface ZoomControlsProps {
  /** What is being zoomed, such as its size. */
  caption: string;
  scale: number;
  most?: number;
  /** Undefined asks to fit. */
  onZoom(scale: number | undefined): void;
}

function stepZoom(scale: number, direction: 1 | -1, most = Infinity): number {
  const next =
    direction > 0 ? STEPS.find((step) => step > scale && step <= most) : STEPS.findLast((step) => step < scale);
  return next ?? scale;
}

export function ZoomControls({ caption, scale, most, onZoom }: ZoomControlsProps): ReactNode {
  return (
    <div className={styles.footer}>
      <span className={styles.facts}>{caption}</span>
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => onZoom(stepZoom(scale, -1))} />
      <span className={styles.percent}>{Math.round(scale * 100)}%</span>
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => onZoom(stepZoom(scale, 1, most))} />
      <Button variant="ghost" size="small" onClick={() => onZoom(undefined)}>
        Fit
      </Button>
      <Button variant="ghost" size="small" onClick={() => onZoom(1)}>
        Actual size
      </Button>
    </div>
  );
}
