const MiB = 2 ** 20;

/** One SSE event, gRPC message or unary body. A 100 MB file takes 134 MB as base64. */
export const MAX_EVENT_BYTES = 256 * MiB;

/** A compressed body is refused once it has passed this size at more than this ratio. */
export const DECOMPRESSION_LIMIT = { bytes: 256 * MiB, ratio: 200 };

/** The headers of one HTTP response. Node's own limit is 16 KiB, which the cookies of a gateway can pass. */
export const MAX_HEADER_BYTES = MiB;

export const MAX_REDIRECTS = 10;

export const MAX_WEBHOOK_BYTES = 160 * MiB;
/** For a delivery without a valid secret. */
export const MAX_REFUSED_WEBHOOK_BYTES = MiB;
/** Per config. Deliveries without a valid secret have their own allowance, so they cannot crowd out real ones. */
export const WEBHOOK_RATE_PER_SECOND = { accepted: 10_000, refused: 20 };

/** How long a stream may stay open and silent once it has nothing more to say, before we hang up. */
export const STREAM_GRACE_MILLISECONDS = 2000;
