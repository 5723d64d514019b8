import { UserError } from '../user-error';

export interface Problem {
  /** From the collection's folder, with forward slashes. */
  file: string;
  line?: number;
  message: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line ? `:${line}` : ''}: ${message}`;
}

export class FileError extends UserError {
  constructor(readonly problem: Problem) {
    super(describeProblem(problem), 'usage');
  }
}
