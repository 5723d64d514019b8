const PREFIX = 5;

/** A message behind gRPC's prefix: a compression flag and its length. */
export function grpcFrame(message: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(PREFIX + message.length);
  frame[0] = 0;
  frame.writeUInt32BE(message.length, 1);
  frame.set(message, PREFIX);
  return frame;
}

/** Cuts a gRPC body into its messages, however it arrives. */
export class GrpcMessages {
  private pieces: Uint8Array[] = [];
  private needed = PREFIX;
  /** The bytes of a message that is not whole yet. */
  pendingBytes = 0;

  constructor(private readonly onMessage: (message: Uint8Array, compressed: boolean) => void) {}

  feed(chunk: Uint8Array): void {
    this.pieces.push(chunk);
    if ((this.pendingBytes += chunk.length) < this.needed) return;
    const bytes = Buffer.concat(this.pieces);
    let at = 0;
    for (;;) {
      this.needed = PREFIX + (bytes.length - at < PREFIX ? 0 : bytes.readUInt32BE(at + 1));
      if (bytes.length - at < this.needed) break;
      this.onMessage(bytes.subarray(at + PREFIX, at + this.needed), bytes[at] === 1);
      at += this.needed;
    }
    this.pendingBytes = bytes.length - at;
    this.pieces = this.pendingBytes > 0 ? [bytes.subarray(at)] : [];
  }
}
