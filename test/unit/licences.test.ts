import { expect, test } from 'vitest';
import lock from '../../package-lock.json';

const PERMISSIVE = /^(MIT|MIT-0|ISC|Apache-2.0|BSD-[23]-Clause|0BSD|BlueOak-1.0.0|CC0-1.0|OFL-1.1|Python-2.0|WTFPL)$/;
/** Under MPL-2.0. They serve the build and the tests, and are not shipped. */
const NOT_SHIPPED = /node_modules\/(lightningcss[\w-]*|axe-core)$/;

function isPermissive(expression = '') {
  const choices = expression.replace(/[()]/g, '').split(' OR ');
  return choices.some((choice) => choice.split(' AND ').every((licence) => PERMISSIVE.test(licence)));
}

test('every dependency has a permissive licence', () => {
  const others = Object.entries<{ license?: string }>(lock.packages)
    .filter(([path, { license }]) => !isPermissive(license) && !NOT_SHIPPED.test(path))
    .map(([path, { license }]) => `${path}: ${license}`);
  expect(others).toEqual([]);
});
