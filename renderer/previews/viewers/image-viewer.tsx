import type { ReactNode } from 'react';
import { Pending } from '../../ui';
import { Receiving } from '../corrupt';
import { Picture } from '../picture';
import { useBlob, useObjectUrl } from '../use-blob';
import type { ViewerProps } from '../viewer-props';

/** Each chunk decodes the whole image again, so past this size it waits for a pause in the stream. */
const LIVE_BYTES = 2_000_000;
const DRAWN = /^image\/(?:png|jpeg|gif|webp|avif|bmp|x-icon)$/;

export default function ImageViewer(props: ViewerProps): ReactNode {
  const { source, choice, growing } = props;
  // The browser reads the format from the bytes. A fixed type keeps them from ever being opened as a page.
  const { blob, error } = useBlob(source, 'image/png', growing && source.size > LIVE_BYTES);
  const url = useObjectUrl(blob);
  if (!blob || !url) return growing ? <Receiving size={source.size} /> : <Pending error={error} />;

  const { essence = '' } = choice;
  const reason = DRAWN.test(essence)
    ? `This ${essence} file is damaged or cut off.`
    : 'This is not an image that the viewer can draw: PNG, JPEG, GIF, WebP, AVIF, BMP or ICO.';
  const verify = async (): Promise<void> => (await createImageBitmap(blob)).close();
  return <Picture {...props} url={url} explain={() => reason} verify={verify} />;
}
