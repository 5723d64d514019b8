import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { FileWriter } from '../../electron/host/file-writer';
import { hostGroup } from '../../electron/host/serve-page';
import { webApi } from '../../shared/host/host-api';
import { newToken } from './gate';

/** Files that the engine writes for the browser to download. */
export class Downloads {
  private readonly reserved = new Map<string, string>();

  constructor(private readonly files: FileWriter) {}

  readonly group = hostGroup(webApi, {
    reserveDownload: async ({ name }) => {
      const url = `download/${newToken()}`;
      const path = await this.files.temporaryPath(name);
      this.reserved.set(`/${url}`, path);
      return { path, url };
    },
  });

  /** Sends the file reserved at an address, once. False if there is none. */
  serve(url: string, response: ServerResponse): boolean {
    const path = this.reserved.get(url);
    if (path === undefined) return false;
    this.reserved.delete(url);
    response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Disposition': 'attachment' });
    // A failure breaks the connection, which the browser reports as a failed download.
    pipeline(createReadStream(path), response)
      .finally(() => rm(path, { force: true }))
      .catch(() => {});
    return true;
  }
}
