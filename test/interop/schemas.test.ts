import { execFileSync } from 'node:child_process';
import { fromBinary, getExtension } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema, type DescriptorProto, type FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import { expect, test } from 'vitest';
import { file_a2a_0_3 } from '../../shared/protocol/generated/a2a-0.3_pb';
import { file_a2a_1_0 } from '../../shared/protocol/generated/a2a-1.0_pb';
import { field_behavior, FieldBehavior } from '../../shared/protocol/generated/google/api/field_behavior_pb';
import { peerPython } from './install-peer';

/** Every fact of a schema that shows on the wire or in validation, one to a line. */
function factsOf(file: FileDescriptorProto): string[] {
  const fieldsOf = (message: DescriptorProto, scope: string): string[] => [
    `message ${scope}${message.name}`,
    ...message.field.map((field) =>
      JSON.stringify({
        field: `${scope}${message.name}.${field.name}`,
        // protoc leaves the JSON name out of a compiled descriptor when it is the default.
        json: field.jsonName || field.name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
        type: [field.label, field.type, field.typeName],
        number: field.number,
        oneof: Object.hasOwn(field, 'oneofIndex') ? message.oneofDecl[field.oneofIndex]!.name : undefined,
        required: Boolean(
          field.options && getExtension(field.options, field_behavior).includes(FieldBehavior.REQUIRED),
        ),
      }),
    ),
    ...message.nestedType.flatMap((nested) => fieldsOf(nested, `${message.name}.`)),
  ];
  return [
    `package ${file.package}`,
    ...file.messageType.flatMap((message) => fieldsOf(message, '')),
    ...file.enumType.flatMap(({ name, value }) => value.map((each) => `${name}.${each.name} = ${each.number}`)),
    ...file.service.flatMap(({ name, method }) =>
      method.map(
        (each) =>
          `${name}.${each.name}(${each.inputType}) ${each.serverStreaming ? 'streams' : 'returns'} ${each.outputType}`,
      ),
    ),
  ].toSorted();
}

test.each([
  ['1.0', file_a2a_1_0, 'python', 'a2a.types'],
  ['0.3', file_a2a_0_3, 'python-0.3', 'a2a.grpc'],
] as const)("our %s schema equals the Python SDK's descriptor", async (_version, ours, peer, module) => {
  const dump = `import sys; from ${module} import a2a_pb2; sys.stdout.buffer.write(a2a_pb2.DESCRIPTOR.serialized_pb)`;
  const theirs = factsOf(fromBinary(FileDescriptorProtoSchema, execFileSync(await peerPython(peer), ['-c', dump])));
  expect(theirs.filter((fact) => fact.includes('"required":true')).length).toBeGreaterThan(0);
  expect(factsOf(ours.proto)).toEqual(theirs);
});
