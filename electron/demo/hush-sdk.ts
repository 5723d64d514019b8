/** The SDK has no logger option, and prints a stack trace for errors that it has already sent to the caller. */
const SDK_LINES =
  /^(Pre-stream error|Unhandled error in JSON-RPC|Error during SSE|(Legacy )?SSE streaming error|Reference task|ResultManager:|Tenant mismatch|Push notification sent|Error sending push)/;

let hushed = false;

/** Drops those lines from the console, and nothing else. */
export function hushSdk(): void {
  if (hushed) return;
  hushed = true;
  for (const level of ['info', 'warn', 'error'] as const) {
    const print = console[level].bind(console);
    console[level] = (...values: unknown[]): void => {
      if (typeof values[0] !== 'string' || !SDK_LINES.test(values[0])) print(...values);
    };
  }
}
