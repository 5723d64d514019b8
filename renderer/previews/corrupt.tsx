import type { ReactNode } from 'react';
import { formatBytes } from '../../shared/format';
import { Spinner } from '../ui';
import styles from './preview.module.css';
import { Remark } from './remark';
import type { ViewerProps } from './viewer-props';
import HexViewer from './viewers/hex-viewer';

/** Stands in for a viewer that cannot read its file. */
export function Corrupt({ reason, ...props }: ViewerProps & { reason: string }): ReactNode {
  if (props.growing) return <Receiving size={props.source.size} />;
  return (
    <>
      <Remark tone="danger" text={reason} />
      <HexViewer {...props} />
    </>
  );
}

export function Receiving({ size }: { size: number }): ReactNode {
  return (
    <p className={styles.status}>
      <Spinner /> Receiving, {formatBytes(size)} so far
    </p>
  );
}
