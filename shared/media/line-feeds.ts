/** Returns a function that turns CRLF and CR into LF, also where a CRLF is split between two pieces. */
export function createLineFeeds(): (piece: string) => string {
  let afterReturn = false;
  return (piece) => {
    if (piece === '') return piece;
    const rest = afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
    afterReturn = piece.endsWith('\r');
    return rest.replace(/\r\n?/g, '\n');
  };
}
