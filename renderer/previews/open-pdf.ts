// The legacy build brings the newest JavaScript functions with it, which Electron 41 and many browsers lack.
import { getDocument, GlobalWorkerOptions, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';

GlobalWorkerOptions.workerSrc = workerUrl;

const BUNDLED = import.meta.glob<string>(
  [
    '../../node_modules/pdfjs-dist/cmaps/*.bcmap',
    '../../node_modules/pdfjs-dist/standard_fonts/Foxit{Symbol,Dingbats}.pfb',
    '../../node_modules/pdfjs-dist/wasm/{jbig2,openjpeg}.wasm',
  ],
  { eager: true, exhaustive: true, query: '?url&no-inline', import: 'default' },
);

/** Gives pdf.js its character maps, fonts and image decoders from the app's own files, and nothing else. */
class BundledData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const url = Object.entries(BUNDLED).find(([path]) => path.endsWith(`/${filename}`))?.[1];
    if (!url) throw new Error(`${filename} is not part of the PDF viewer.`);
    return new Uint8Array(await (await fetch(url)).arrayBuffer());
  }
}

/** The document stays open until the signal aborts. Its scripts, forms and links are never run. */
export async function openPdf(blob: Blob, signal: AbortSignal): Promise<PDFDocumentProxy> {
  const data = await blob.arrayBuffer();
  signal.throwIfAborted();
  const task = getDocument({ data, BinaryDataFactory: BundledData, useWorkerFetch: false, verbosity: 0 });
  signal.addEventListener('abort', () => void task.destroy());
  return task.promise;
}
