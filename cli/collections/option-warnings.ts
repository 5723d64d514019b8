import type { Collection } from '../../electron/collections/collection';
import type { Resolver } from '../../electron/collections/resolver';
import { describeUnset, variablesIn } from '../../shared/collections/variables';
import type { Json } from '../../shared/json/json';
import { isTypo, withoutSpelling } from '../../shared/spelling';

/** Each `--secret-env` and `--var` that cannot do what it was given for, most often through a typo. */
export async function optionWarnings({ collection, setting }: Resolver): Promise<string[]> {
  const { environment, secretEnv = [], variables = {} } = setting;
  const chosen = environment === undefined ? {} : collection.environment(environment);
  const environments = collection
    .environments()
    .flatMap(({ path, problem }) => (problem ? [] : collection.read('environment', path)));
  const declared = [collection.settings(), ...environments].flatMap(({ secrets = [] }) => secrets);
  const warnings: string[] = [];
  for (const [name, variable] of secretEnv) {
    const warn = (sentence: string): unknown => warnings.push(`--secret-env ${name}: ${sentence}`);
    if (!declared.includes(name)) warn(`no file declares this secret.${suggestion(name, declared)}`);
    if (chosen.variables?.[name] !== undefined && !chosen.secrets?.includes(name)) {
      warn(`it is not used, because the environment ${environment} sets its own ${name}.`);
    } else if (!process.env[variable]) {
      warn(`${describeUnset(variable)}.${suggestion(variable, Object.keys(process.env))}`);
    }
  }
  const given = Object.keys(variables);
  const used = given.length > 0 ? await namesUsed(collection, environments) : [];
  for (const name of given.filter((one) => !used.includes(one))) {
    warnings.push(`--var ${name}: nothing in the collection uses {{${name}}}.${suggestion(name, used)}`);
  }
  return warnings;
}

async function namesUsed(collection: Collection, environments: object[]): Promise<string[]> {
  const files = (await collection.itemsBelow(''))
    .filter(({ problem }) => !problem)
    .map(({ kind, path }) => (kind === 'folder' ? collection.folderSettings(path) : collection.read('request', path)));
  const text = JSON.stringify([collection.settings(), environments, files] as Json);
  // It replaces the collection's agent without being written anywhere.
  return [...new Set([...variablesIn(text).map(({ name }) => name), 'agent'])];
}

function suggestion(written: string, names: string[]): string {
  const plain = withoutSpelling(written);
  const meant = names.find(
    (name) => name !== written && (withoutSpelling(name) === plain || isTypo(plain, withoutSpelling(name))),
  );
  return meant ? ` Did you mean ${meant}?` : '';
}
