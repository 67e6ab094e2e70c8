import { chmodSync, existsSync, linkSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, Failure, messageOf } from '../system/failure';
import { makePrivateFolder, workspaceState } from '../system/folders';
import { type Connection, connect, type Statement } from '../system/sqlite';
import { FORMAT, SCHEMA } from './schema';

/** Shorter than the hook's deadline, so that a stuck lock ends in our own message. */
const LOCK_WAIT_MS = 8000;

export function journalPath(workspace: string): string {
  return join(workspaceState(workspace), 'journal.db');
}

function damaged(path: string): Failure {
  return new Failure(
    `the journal \`${path}\` is damaged`,
    'move it away and start a new agent session; the labels, gates and budgets that it held are lost',
  );
}

function explained(error: unknown, path: string): unknown {
  const code = codeOf(error) ?? '';
  if (/^SQLITE_(?:CORRUPT|NOTADB)/.test(code)) return damaged(path);
  if (/^SQLITE_(?:BUSY|LOCKED|PROTOCOL)/.test(code)) {
    return new Failure(`the journal \`${path}\` is locked`, 'close the program that holds it open');
  }
  if (/^(?:SQLITE_(?:FULL|IOERR|CANTOPEN|READONLY)|E[A-Z]+$)/.test(code)) {
    const help = 'check the free space and the permissions of its folder';
    return new Failure(`cannot write the journal \`${path}\`: ${messageOf(error)}`, help);
  }
  return error;
}

/** The journal appears whole or not at all, however many hooks race to make it. */
function create(path: string): void {
  makePrivateFolder(dirname(path));
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2, 8)}.tmp`;
  try {
    connect(draft).exec(`PRAGMA synchronous = OFF; ${SCHEMA}`).close();
    chmodSync(draft, 0o600);
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** One workspace's record. Statements are prepared when first used: a hook needs few of them. */
export class Journal {
  private readonly statements = new Map<string, Statement>();

  private constructor(
    private readonly connection: Connection,
    private readonly path: string,
  ) {}

  /** Opens the journal at a path, making it if need be. */
  static open(path: string): Journal {
    let connection: Connection | undefined;
    try {
      if (!existsSync(path)) create(path);
      connection = connect(path, { fileMustExist: true, timeout: LOCK_WAIT_MS });
      // A commit survives any crash of ours. Waiting for the disk too would cost more than the decision.
      connection.exec('PRAGMA synchronous = OFF');
      const format = connection.prepare('PRAGMA user_version').pluck().get();
      if (format === FORMAT) return new Journal(connection, path);
      if (format === 0) throw damaged(path);
      throw new Failure(`the journal \`${path}\` has format ${format}, from a later umwelt`, 'upgrade umwelt');
    } catch (error) {
      connection?.close();
      throw explained(error, path);
    }
  }

  static inMemory(): Journal {
    return new Journal(connect(':memory:').exec(SCHEMA), ':memory:');
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.attempt(() => this.prepared(sql).get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.attempt(() => this.prepared(sql).all(...values) as Row[]);
  }

  /** Returns the id of the row that it inserted, if any. */
  run(sql: string, ...values: unknown[]): number {
    return this.attempt(() => Number(this.prepared(sql).run(...values).lastInsertRowid));
  }

  /** Does the work alone and whole. Other hooks wait meanwhile, so it should not touch the workspace. */
  write<Result>(work: () => Result): Result {
    if (this.connection.inTransaction) return work();
    this.attempt(() => this.connection.exec('BEGIN IMMEDIATE'));
    try {
      const result = work();
      this.attempt(() => this.connection.exec('COMMIT'));
      return result;
    } finally {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
    }
  }

  /** Does the work, then closes the journal. */
  closeAfter<Result>(work: (journal: Journal) => Result): Result {
    try {
      return work(this);
    } finally {
      this.connection.close();
    }
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explained(error, this.path);
    }
  }
}

/** Asks a workspace's journal something, without making one where there is none. */
export function consultJournal<Result>(workspace: string, question: (journal: Journal) => Result): Result {
  const path = journalPath(workspace);
  return (existsSync(path) ? Journal.open(path) : Journal.inMemory()).closeAfter(question);
}
