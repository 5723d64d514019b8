import { TextLayer, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { useRef, useState, type ReactNode } from 'react';
import { formatCount } from '../../../shared/format';
import { Pending } from '../../ui';
import { BlockList } from '../block-list';
import { Corrupt, Receiving } from '../corrupt';
import styles from '../media.module.css';
import { openPdf } from '../open-pdf';
import { Remark } from '../remark';
import { useAwaited } from '../use-awaited';
import { useBlob } from '../use-blob';
import { useBox } from '../use-box';
import type { ViewerProps } from '../viewer-props';
import { ZoomControls } from '../zoom-controls';

const MARGIN = 40;
const MOST_CANVAS_PIXELS = 16_000_000;

export default function PdfViewer(props: ViewerProps): ReactNode {
  const { source, growing } = props;
  const { blob, error } = useBlob(source, 'application/pdf', growing);
  const [zoom, setZoom] = useState<number>();
  const [pane, box] = useBox();
  const opened = useAwaited(blob, async (file, signal) => {
    const pdf = await openPdf(file, signal);
    return { pdf, size: file.size, first: (await pdf.getPage(1)).getViewport({ scale: 1 }) };
  });

  if (opened.error) return <Corrupt {...props} reason={`This PDF cannot be opened: ${opened.error}`} />;
  if (!opened.value || opened.value.size !== blob?.size) {
    return growing ? <Receiving size={source.size} /> : <Pending error={error} />;
  }
  const { pdf, first } = opened.value;
  // Steps of a twentieth spare a new drawing for each pixel of a resize.
  const scale = zoom ?? Math.min(1.5, Math.max(1, Math.floor((20 * (box.width - MARGIN)) / first.width)) / 20);
  const size = { width: first.width * scale, height: first.height * scale };
  return (
    <div ref={pane} className={styles.pdf}>
      {box.width > 0 && (
        <BlockList
          label="PDF"
          className={styles.pages}
          count={pdf.numPages}
          estimate={() => size.height}
          renderBlock={(index) => <Page pdf={pdf} number={index + 1} scale={scale} likelySize={size} />}
        />
      )}
      <ZoomControls caption={formatCount(pdf.numPages, 'page')} scale={scale} most={4} onZoom={setZoom} />
    </div>
  );
}

interface PageProps {
  pdf: PDFDocumentProxy;
  number: number;
  scale: number;
  likelySize: { width: number; height: number };
}

function Page({ pdf, number, scale, likelySize }: PageProps): ReactNode {
  const sheet = useRef<HTMLDivElement>(null);
  const drawn = useAwaited(scale, async (_, signal) => {
    const page = await pdf.getPage(number);
    signal.throwIfAborted();
    const viewport = page.getViewport({ scale });
    const { width, height } = viewport;
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_CANVAS_PIXELS / (width * height)));
    const canvas = Object.assign(document.createElement('canvas'), {
      width: width * density,
      height: height * density,
    });
    const container = document.createElement('div');
    const drawing = page.render({ canvas, viewport: page.getViewport({ scale: scale * density }) });
    const text = new TextLayer({ textContentSource: page.streamTextContent(), container, viewport });
    signal.addEventListener('abort', () => drawing.cancel());
    await Promise.all([drawing.promise, text.render()]);
    page.cleanup();
    signal.throwIfAborted();
    sheet.current?.replaceChildren(canvas, container);
    return { width, height };
  });
  return (
    <>
      {drawn.error && <Remark tone="danger" text={`Page ${number} cannot be drawn: ${drawn.error}`} />}
      <div
        ref={sheet}
        role="group"
        aria-label={`Page ${number}`}
        className={styles.sheet}
        style={{ ...(drawn.value ?? likelySize), ['--total-scale-factor' as string]: scale }}
      />
    </>
  );
}
