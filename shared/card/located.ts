import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../json/json';
import { pointerStep } from '../json/pointer';

const snakeNames = new Map<string, string>();

function snakeCase(name: string): string {
  if (!snakeNames.has(name))
    snakeNames.set(
      name,
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    );
  return snakeNames.get(name)!;
}

/** A place in a card's JSON, which may be empty or hold the wrong type. Reading from it never throws. */
export class Located {
  constructor(
    readonly value: Json | undefined,
    private readonly parent?: Located,
    private readonly key: string | number = '',
  ) {}

  /** Worked out when asked for, since few of a large card's places ever are. */
  get pointer(): string {
    return this.parent ? this.parent.pointer + pointerStep(this.key) : '';
  }

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get object(): JsonObject | undefined {
    return isJsonObject(this.value) ? this.value : undefined;
  }

  get text(): string | undefined {
    const { value } = this;
    return typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber
      ? String(value)
      : undefined;
  }

  get flag(): boolean | undefined {
    if (typeof this.value === 'boolean') return this.value;
    return this.value === 'true' || this.value === 'false' ? this.value === 'true' : undefined;
  }

  /** A lone value counts as a list of one. */
  get items(): Located[] {
    if (Array.isArray(this.value)) return this.value.map((item, index) => new Located(item, this, index));
    return this.present ? [this] : [];
  }

  get texts(): string[] | undefined {
    return this.present ? this.items.flatMap((item) => item.text ?? []) : undefined;
  }

  get entries(): [string, Located][] {
    return Object.keys(this.object ?? {}).map((key) => [key, this.exactly(key)]);
  }

  /** The first of these members that is present, in camelCase or snake_case. */
  get(name: string, ...otherNames: string[]): Located {
    const { object } = this;
    for (const candidate of object ? [name, ...otherNames] : []) {
      if (object![candidate] !== undefined && object![candidate] !== null) return this.exactly(candidate);
      const snake = snakeCase(candidate);
      if (object![snake] !== undefined && object![snake] !== null) return this.exactly(snake);
    }
    return this.exactly(name);
  }

  exactly(key: string): Located {
    const { object } = this;
    const value = object && Object.hasOwn(object, key) ? object[key] : undefined;
    return new Located(value, this, key);
  }
}
