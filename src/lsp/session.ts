import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Connection, DiagnosticSeverity, type Diagnostic as Shown, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { realFolder, resolvePath } from '../../world/paths';
import type { Diagnostic } from '../language/diagnostic';
import { readFromDisk } from '../load/inputs';
import type { Plan } from '../load/load';
import { inRealFolder } from '../load/locate';
import { addTo } from '../system/groups';
import { Project, projectOf } from './project';

/** Examples and findings need a database, so they wait for a pause in the typing. */
const PAUSE_MS = 250;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

export function shownAs({ line, column, endLine, endColumn, code, severity, message, help }: Diagnostic): Shown {
  return {
    range: { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } },
    severity: SEVERITIES[severity],
    code,
    source: 'umwelt',
    message: `${message}\nhelp: ${help}`,
  };
}

/** A buffer that was never saved counts as a file in the folder where the editor started us. */
export function pathOf(uri: string): string {
  return uri.startsWith('file:') ? inRealFolder(fileURLToPath(uri)) : join(realFolder('.'), encodeURIComponent(uri));
}

/** A space in place of a byte order mark keeps the editor's columns. */
export const textOf = (document: TextDocument): string => document.getText().replace(/^\ufeff/, ' ');

/** The open documents, the policies that they belong to, and the diagnostics that the editor has been sent. */
export class Session {
  readonly documents = new TextDocuments(TextDocument);
  private readonly projects = new Map<string, Project>();
  /** As JSON, by document. */
  private sent = new Map<string, string>();
  private hadErrors = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly connection: Connection) {
    this.documents.onDidChangeContent(() => this.refresh());
    this.documents.onDidClose(() => this.refresh());
    this.documents.onDidSave(() => this.refresh());
    this.documents.listen(connection);
  }

  projectOf(uri: string): Project | undefined {
    return projectOf(pathOf(uri), (plan) => this.projectFor(plan));
  }

  /** Edits that are already on their way are taken in first, so that a burst of them is checked once. */
  refresh(): void {
    for (const project of this.projects.values()) project.forget();
    this.after(1, () => {
      const projects = [...new Set(this.documents.keys().flatMap((uri) => this.projectOf(uri) ?? []))];
      const hasErrors = projects.some(({ errors }) => errors.length > 0);
      // Otherwise the findings would blink at every key.
      if (hasErrors || this.hadErrors) this.publish(projects, ({ errors }) => errors);
      this.hadErrors = hasErrors;
      this.after(PAUSE_MS, () => {
        // Between the two slow stages, an edit can still cut in.
        for (const project of projects) void project.compiled;
        this.after(1, () => this.publish(projects, ({ diagnostics }) => diagnostics));
      });
    });
  }

  private after(milliseconds: number, step: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      try {
        step();
      } catch (error) {
        this.connection.console.error(String(error));
      }
    }, milliseconds);
  }

  private projectFor(plan: Plan): Project {
    const key = JSON.stringify(plan.location);
    if (!this.projects.has(key)) this.projects.set(key, new Project(plan, (path) => this.read(path)));
    return this.projects.get(key) as Project;
  }

  private documentAt(path: string): TextDocument | undefined {
    const real = resolvePath(path, '/').path;
    return this.documents.all().find(({ uri }) => resolvePath(pathOf(uri), '/').path === real);
  }

  private read(path: string): string | undefined {
    const document = this.documentAt(path);
    return document ? textOf(document) : readFromDisk(path);
  }

  private publish(projects: readonly Project[], diagnosticsOf: (project: Project) => readonly Diagnostic[]): void {
    const byUri = new Map<string, Shown[]>([...this.sent.keys(), ...this.documents.keys()].map((uri) => [uri, []]));
    for (const project of projects) {
      for (const diagnostic of diagnosticsOf(project)) {
        const own = project.pathOf(diagnostic);
        const path = own ?? project.plan.location.policy;
        const uri = this.documentAt(path)?.uri ?? pathToFileURL(path).href;
        const { file, line, message } = diagnostic;
        const atTop = { line: 1, column: 1, endLine: 1, endColumn: 1, message: `${file}:${line}: ${message}` };
        addTo(byUri, uri, shownAs(own ? diagnostic : { ...diagnostic, ...atTop }));
      }
    }
    for (const [uri, all] of byUri) {
      // Two policies may import the same file.
      const diagnostics = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
      const version = this.documents.get(uri)?.version;
      const json = JSON.stringify([version, diagnostics]);
      if (this.sent.get(uri) !== json) this.connection.sendDiagnostics({ uri, version, diagnostics });
      this.sent.set(uri, json);
    }
  }
}
