import { useState, type ReactNode } from 'react';
import { Pending } from '../../ui';
import { Corrupt, Receiving } from '../corrupt';
import styles from '../media.module.css';
import { useBlob, useObjectUrl } from '../use-blob';
import type { ViewerProps } from '../viewer-props';

/** Audio and video. A new file restarts the player, so it waits for a pause in the stream. */
export default function PlayerViewer(props: ViewerProps): ReactNode {
  const { source, choice, growing } = props;
  const Player = choice.view === 'audio' ? 'audio' : 'video';
  // A playlist's type would make the player fetch the addresses in it.
  const { blob, error } = useBlob(source, `${Player}/mp4`, growing);
  const url = useObjectUrl(blob);
  const [failure, setFailure] = useState<{ url: string; message?: string }>();

  if (!choice.binary) return <Corrupt {...props} reason={`This is text, not ${Player}.`} />;
  if (!url) return growing ? <Receiving size={source.size} /> : <Pending error={error} />;
  if (failure?.url === url) {
    const cause = failure.message ? ` (${failure.message})` : '';
    return <Corrupt {...props} reason={`This ${Player} is damaged, or in a format that cannot be played${cause}.`} />;
  }
  return (
    <div className={styles.player}>
      <Player
        src={url}
        controls
        controlsList="nodownload noremoteplayback"
        preload="metadata"
        aria-label={Player === 'audio' ? 'Audio' : 'Video'}
        onError={({ currentTarget }) => setFailure({ url, message: currentTarget.error?.message })}
      />
    </div>
  );
}
