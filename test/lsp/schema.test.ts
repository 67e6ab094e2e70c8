import schema from '../../vocab/world.schema.json';
import { errorsOf } from '../support/policy';

const { properties, definitions } = schema;

// The reader lists the keys that it knows when it meets one that it does not.
test.each([
  ['the top', 'qqqqqqqqqqqq: 1', schema],
  ['an entity', 'entities: [{ qqqqqqqqqqqq: 1 }]', definitions.entity],
  ['a tool', 'tools: [{ qqqqqqqqqqqq: 1 }]', definitions.member.anyOf[1]],
  ['an override', 'overrides: { file: { qqqqqqqqqqqq: 1 } }', properties.overrides.additionalProperties],
  ['a discovery', 'discover: { qqqqqqqqqqqq: 1 }', definitions.discovery],
])('the schema has the keys that the reader knows at %s', (_, world, part) => {
  const [{ help }] = errorsOf('', { 'world.yml': world });
  expect(Object.keys(part.properties).sort()).toEqual(help.match(/(?<=`)\w+(?=`)/g).sort());
});
