/** A connection of better-sqlite3, or of node:sqlite opened with `allowExtension: true`. */
export interface Database {
  loadExtension(path: string, entryPoint?: string): unknown;
  exec(sql: string): unknown;
  prepare(sql: string): unknown;
}

export interface LoadOptions {
  /** If false, nothing that opens a file is defined: use that wherever strangers write the SQL. Default: true. */
  fileAccess?: boolean;
}

/** Loads the extension. */
export function load(db: Database, options?: LoadOptions): void;

/** The path of this platform's library. */
export function getLoadablePath(): string;

/** The text of a bundled script, such as `schema`, `ingest`, `search` or `recipes/NAME`. */
export function script(name: string): string;

/** Runs a bundled script for its effect. If it fails, its transaction is rolled back. */
export function run(db: Database, name: string): void;

/**
 * Creates the archive if need be, adds `paths` to its sources, and reads what has changed in all of them.
 * Returns the paths that could not be read, each with the reason.
 */
export function ingest(db: Database, ...paths: string[]): Record<string, string>;
