import type { ReactNode } from 'react';
import { Pending } from '../../ui';
import { Picture } from '../picture';
import { useAwaited } from '../use-awaited';
import { useBlob } from '../use-blob';
import type { ViewerProps } from '../viewer-props';

/** As an image, SVG runs no script and fetches nothing. Unlike a blob URL, a data URL never has the app's origin. */
export default function SvgViewer(props: ViewerProps): ReactNode {
  const { blob, error } = useBlob(props.source, 'image/svg+xml');
  const image = useAwaited(blob, async (file) => ({
    url: `data:${file.type};base64,${(await file.bytes()).toBase64()}`,
    text: await file.text(),
  }));
  if (!image.value) return <Pending error={error ?? image.error} />;
  const { url, text } = image.value;
  return <Picture {...props} url={url} explain={() => `This SVG cannot be drawn: ${faultOf(text)}`} />;
}

function faultOf(text: string): string {
  const parsed = new DOMParser().parseFromString(text, 'image/svg+xml');
  const error = parsed.querySelector('parsererror');
  if (error) return (error.querySelector('div') ?? error).textContent.trim().slice(0, 300);
  return 'its root must be <svg xmlns="http://www.w3.org/2000/svg">.';
}
