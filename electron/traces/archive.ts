import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { openPromise, type Entry, type ZipFile } from 'yauzl';
import { excerpt, formatBytes, formatCount } from '../../shared/format';
import { TRACE_LIMITS, unpackingAllowance } from '../../shared/traces/limits';
import { damaged, tooLarge } from '../../shared/traces/refusals';
import { MANIFEST } from '../../shared/traces/trace';
import { messageOf, UserError } from '../../shared/user-error';

const ESCAPING_PATH = /^(?:absolute path|invalid relative path): (.*)/s;

/** An untrusted zip. Nothing of it is ever unpacked to the disk. */
export class Archive {
  private readonly entries = new Map<string, Entry>();
  /** The folder of the manifest. Zipping an unpacked trace again often adds one. */
  private root = '.';
  private unpacked = 0;
  size = 0;

  private constructor(private readonly zip: ZipFile) {}

  static async open(path: string): Promise<Archive> {
    const zip = await openPromise(path, { autoClose: false }).catch(() => {
      throw new UserError('is truncated: it begins as a zip archive, but its end is missing or damaged.', 'usage');
    });
    const archive = new Archive(zip);
    try {
      await archive.list();
      return archive;
    } catch (error) {
      zip.close();
      if (error instanceof UserError) throw error;
      const escaping = ESCAPING_PATH.exec(messageOf(error))?.[1];
      if (escaping === undefined) throw damaged('its list of files', messageOf(error));
      throw new UserError(`is refused: the path “${excerpt(escaping, 80)}” leaves the archive.`, 'usage');
    }
  }

  async *stream(name: string, limit = Infinity): AsyncGenerator<Buffer> {
    const entry = this.entries.get(posix.join(this.root, name));
    if (!entry) throw new UserError(`is incomplete: it has no ${excerpt(name, 80)}.`, 'usage');
    if (entry.uncompressedSize > limit) throw tooLarge(`${excerpt(name, 80)} goes`, formatBytes(limit));
    // Many frames can name one blob, so the sizes in the list do not bound what is read.
    this.refuseBomb((this.unpacked += entry.uncompressedSize));
    let checksum = 0;
    try {
      for await (const piece of await this.zip.openReadStreamPromise(entry)) {
        checksum = crc32(piece as Buffer, checksum);
        yield piece as Buffer;
      }
    } catch (error) {
      throw damaged(excerpt(name, 80), `unpacking failed (${messageOf(error)})`);
    }
    if (checksum !== entry.crc32) throw damaged(excerpt(name, 80), 'the checksum does not match');
  }

  async read(name: string, limit: number): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.stream(name, limit)));
  }

  close(): void {
    this.zip.close();
  }

  private async list(): Promise<void> {
    if (this.zip.entryCount > TRACE_LIMITS.entries) throw tooLarge('its files go', formatCount(TRACE_LIMITS.entries));
    for await (const entry of this.zip.eachEntry()) {
      if (entry.isEncrypted()) throw new UserError('is encrypted. Zip it again without a password.', 'usage');
      if (!entry.canDecodeFileData())
        throw new UserError('uses a rare compression. Zip it again with Deflate.', 'usage');
      this.entries.set(posix.normalize(entry.fileName), entry);
      this.refuseBomb((this.size += entry.uncompressedSize));
    }
    const names = [...this.entries.keys()];
    const manifests = names.filter((name) => posix.basename(name) === MANIFEST);
    if (manifests.length > 1)
      throw new UserError(`holds more than one ${MANIFEST}. Zip each trace by itself.`, 'usage');
    if (manifests[0]) return void (this.root = posix.dirname(manifests[0]));
    const inner = names.find((name) => /\.(?:a2atrace|har)$/i.test(name));
    const advice = inner ? ` Unpack it, and open ${excerpt(inner, 80)}.` : '';
    throw new UserError(`is not a trace: it is a zip archive without a ${MANIFEST}.${advice}`, 'usage');
  }

  private refuseBomb(bytes: number): void {
    const { fileSize } = this.zip;
    const allowance = unpackingAllowance(fileSize);
    if (bytes <= allowance) return;
    const sizes = `its ${formatBytes(fileSize)} would unpack to more than the limit of ${formatBytes(allowance)}`;
    throw new UserError(`is refused as a zip bomb: ${sizes}.`, 'usage');
  }
}
