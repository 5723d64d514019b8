import { useState, type PointerEvent, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { Corrupt } from './corrupt';
import styles from './media.module.css';
import { useAwaited } from './use-awaited';
import { useBox } from './use-box';
import type { ViewerProps } from './viewer-props';
import { ZoomControls } from './zoom-controls';

const MOST_PIXELS = 100_000_000;
const MARGIN = 24;
const COMPACT_HEIGHT = 280;

interface PictureProps extends ViewerProps {
  url: string;
  /** Says why the picture does not load. */
  explain(): string;
  /** Resolves if the file is sound to its end, which the loading of an image does not show. */
  verify?(): Promise<unknown>;
}

/** An image that fits its pane until the user zooms. Dragging pans it. */
export function Picture({ url, explain, verify, ...props }: PictureProps): ReactNode {
  const [loaded, setLoaded] = useState<{ url: string; width: number; height: number }>();
  const [failedUrl, setFailedUrl] = useState<string>();
  const [zoom, setZoom] = useState<number>();
  const [stage, box] = useBox();
  const { width = 0, height = 0 } = loaded ?? {};
  const tooLarge = width * height > MOST_PIXELS;
  const { value: damagedUrl } = useAwaited(props.growing || tooLarge ? undefined : loaded?.url, async (checked) =>
    verify?.().then(
      () => undefined,
      () => checked,
    ),
  );
  const dimensions = `${formatCount(width)} × ${formatCount(height)}`;

  if (failedUrl === url || damagedUrl === url) return <Corrupt {...props} reason={explain()} />;
  if (tooLarge) {
    const reason = `This image is ${dimensions}. The viewer takes up to ${formatCount(MOST_PIXELS)} pixels.`;
    return <Corrupt {...props} reason={reason} />;
  }

  const room = props.compact ? COMPACT_HEIGHT : box.height - MARGIN;
  const scale = zoom ?? Math.max(0.001, Math.min(1, (box.width - MARGIN) / (width || 1), room / (height || 1)));
  return (
    <>
      <div ref={stage} role="group" aria-label="Image" tabIndex={0} className={styles.stage} onPointerMove={pan}>
        <img
          src={url}
          alt="The content of this part"
          decoding="async"
          draggable={false}
          hidden={!loaded}
          style={{
            width: width * scale,
            height: height * scale,
            imageRendering: verify && scale > 2 ? 'pixelated' : undefined,
          }}
          onLoad={({ currentTarget: image }) =>
            setLoaded({ url, width: image.naturalWidth || 300, height: image.naturalHeight || 150 })
          }
          onError={() => setFailedUrl(url)}
        />
      </div>
      {loaded && <ZoomControls caption={dimensions} scale={scale} onZoom={setZoom} />}
    </>
  );
}

function pan({ buttons, target, currentTarget, movementX, movementY }: PointerEvent): void {
  if (buttons === 1 && target !== currentTarget) currentTarget.scrollBy(-movementX, -movementY);
}
