import { useMemo, useState } from 'react';
import { parseFile } from '../../shared/collections/parse-file';
import { kindOfFile } from '../../shared/collections/paths';
import { formOf, formProblem, withForm, type SettingsForm } from '../../shared/collections/settings-form';
import { UserError } from '../../shared/user-error';

interface Editing {
  /** Absent for a request, and for a file that is broken. */
  form?: SettingsForm;
  change(change: Partial<SettingsForm>): void;
  /** Throws for a half-typed form, which would save a broken file or lose a row. */
  assertFinished(): void;
}

/** A form over a file's YAML. Each change is applied to the text that the form began with, so no comment is lost on the way. */
export function useSettingsForm(path: string, text: string, setText: (text: string) => void): Editing {
  const [typed, setTyped] = useState<{ path: string; origin: string; text: string; form: SettingsForm }>();
  const current = typed?.text === text && typed.path === path ? typed : undefined;
  const form = useMemo(() => current?.form ?? readForm(text, path), [current, text, path]);
  return {
    form,
    change(change) {
      const [origin, changed] = [current?.origin ?? text, { ...form!, ...change }];
      const written = withForm(origin, path, changed);
      setTyped({ path, origin, text: written, form: changed });
      setText(written);
    },
    assertFinished() {
      if (!current) return;
      const problem = formProblem(current.form);
      if (problem) throw new UserError(problem);
      parseFile(kindOfFile(path), text, path);
    },
  };
}

function readForm(text: string, path: string): SettingsForm | undefined {
  try {
    return kindOfFile(path) === 'request' ? undefined : formOf(text, path);
  } catch {
    return undefined;
  }
}
