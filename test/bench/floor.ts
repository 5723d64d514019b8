// The floor: a bare client that reads and parses every event and keeps nothing. Arguments: binding, address, prompt.
const [binding, address, prompt] = process.argv.slice(2) as [string, string, string];
const params = { message: { messageId: 'floor', role: 'ROLE_USER', parts: [{ text: prompt }] } } as const;
let events = 0;

if (binding === 'grpc') {
  const { Client, credentials } = await import('@grpc/grpc-js');
  const { fromBinary, fromJson, toBinary } = await import('@bufbuild/protobuf');
  const { SendMessageRequestSchema, StreamResponseSchema } = await import('../../shared/protocol/generated/a2a-1.0_pb');
  const client = new Client(address, credentials.createInsecure(), { 'grpc.max_receive_message_length': -1 });
  const call = client.makeServerStreamRequest(
    '/lf.a2a.v1.A2AService/SendStreamingMessage',
    (json: any) => Buffer.from(toBinary(SendMessageRequestSchema, fromJson(SendMessageRequestSchema, json))),
    (bytes) => fromBinary(StreamResponseSchema, bytes),
    params,
  );
  await new Promise((resolve, reject) =>
    call
      .on('data', () => events++)
      .on('end', resolve)
      .on('error', reject),
  );
  client.close();
} else {
  const { request } = await import('undici');
  const { createParser } = await import('eventsource-parser');
  const rest = binding === 'rest';
  const { body } = await request(`${address}${rest ? '/rest/message:stream' : '/rpc'}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0' },
    body: JSON.stringify(rest ? params : { jsonrpc: '2.0', id: 1, method: 'SendStreamingMessage', params }),
  });
  const parser = createParser({ onEvent: ({ data }) => JSON.parse(data) && events++ });
  const decoder = new TextDecoder();
  for await (const bytes of body) parser.feed(decoder.decode(bytes, { stream: true }));
}
console.log(events);
