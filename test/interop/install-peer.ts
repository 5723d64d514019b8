import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';

const WINDOWS = process.platform === 'win32';
export const AGENTS = join(import.meta.dirname, 'agents');
export const SYSTEM_PYTHON = process.env.PYTHON ?? (WINDOWS ? 'python' : 'python3');
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'a2a-lens', 'peers');

interface Recipe {
  /** Pinned packages. */
  packages: string[];
  /** Files below agents/ that are copied into the folder first. */
  files?: string[];
  install(folder: string, packages: string[]): Promise<void>;
}

const PYTHON_SERVER = ['uvicorn==0.59.1'];
const JS_SERVER = ['express@5.3.0', '@grpc/grpc-js@1.14.7', '@bufbuild/protobuf@2.17.0'];

const RECIPES = {
  js: { packages: ['@a2a-js/sdk@1.3.0', ...JS_SERVER], files: ['js-agent.mjs', 'js-script.mjs'], install: npm },
  'js-0.3': {
    packages: ['@a2a-js/sdk@0.3.14', ...JS_SERVER],
    files: ['js-0.3-agent.mjs', 'js-script.mjs'],
    install: npm,
  },
  python: { packages: ['a2a-sdk[http-server,grpc,signing]==1.4.1', ...PYTHON_SERVER], install: pip },
  // Its grpc extra also asks for a code generator that has no build for Python 3.15, and that an agent never runs.
  'python-1.1.2': {
    packages: ['a2a-sdk[http-server,signing]==1.1.2', 'grpcio==1.86.1', ...PYTHON_SERVER],
    install: pip,
  },
  'python-0.3': { packages: ['a2a-sdk[http-server,grpc,signing]==0.3.26', ...PYTHON_SERVER], install: pip },
  go: { packages: [], files: ['go/go.mod', 'go/go.sum', 'go/main.go'], install: goBuild },
} satisfies Record<string, Recipe>;

const TOOLS = { newman: { packages: ['newman@6.2.2'], install: npm } } satisfies Record<string, Recipe>;

export type SdkName = keyof typeof RECIPES;
export const SDK_NAMES = Object.keys(RECIPES) as SdkName[];

/**
 * Installs an official SDK into the user's cache unless it is there, and returns its folder: a virtual environment,
 * a folder with node_modules, or one with the built Go agent.
 */
export function installPeer(name: SdkName): Promise<string> {
  return installRecipe(name, RECIPES[name]);
}

/** Likewise for a program that reads what A2A Lens writes. */
export function installTool(name: keyof typeof TOOLS): Promise<string> {
  return installRecipe(name, TOOLS[name]);
}

async function installRecipe(name: string, { packages, files = [], install }: Recipe): Promise<string> {
  const hash = createHash('sha256').update(packages.join(' '));
  for (const file of files) hash.update(readFileSync(join(AGENTS, file)));
  const folder = join(CACHE, `${name}-${hash.digest('hex').slice(0, 10)}`);
  if (existsSync(folder)) return folder;

  // Renamed only when whole, so that an interrupted or concurrent run never finds half an installation.
  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${folder}.partial-`);
  try {
    for (const file of files) await copyFile(join(AGENTS, file), join(draft, basename(file)));
    await install(draft, packages);
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder))
      throw new Error(`Could not install the peer "${name}". ${(error as Error).message}`, { cause: error });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

/** The version of the SDK that a peer runs. */
export function sdkVersion(name: SdkName): string {
  const pin = RECIPES[name].packages[0] ?? /a2a-go\/v2 v\S+/.exec(readFileSync(join(AGENTS, 'go/go.mod'), 'utf8'))![0];
  return /[\d.]+$/.exec(pin)![0];
}

/** The interpreter of a Python peer, which is installed if need be. */
export async function peerPython(name: SdkName & `python${string}`): Promise<string> {
  return venvPython(await installPeer(name));
}

export function goAgent(folder: string): string {
  return join(folder, WINDOWS ? 'agent.exe' : 'agent');
}

function venvPython(folder: string): string {
  return join(folder, WINDOWS ? 'Scripts/python.exe' : 'bin/python');
}

async function npm(folder: string, packages: string[]): Promise<void> {
  await writeFile(join(folder, 'package.json'), '{ "private": true }');
  await run(folder, 'npm', ['install', '--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund', ...packages]);
}

async function pip(folder: string, packages: string[]): Promise<void> {
  await run(folder, SYSTEM_PYTHON, ['-m', 'venv', '.']);
  await run(folder, venvPython(folder), [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--no-compile',
    // Compiling gRPC would outlast the whole test run.
    '--only-binary=:all:',
    ...packages,
  ]);
}

async function goBuild(folder: string): Promise<void> {
  await run(folder, 'go', ['build', '-buildvcs=false', '-o', goAgent(folder), '.']);
}

async function run(cwd: string, command: string, args: string[]): Promise<void> {
  try {
    await promisify(execFile)(command, args, { cwd, shell: WINDOWS && command === 'npm' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Error(`It needs "${command}", which is not on the PATH.`, { cause: error });
  }
}
