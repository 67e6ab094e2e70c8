import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  createConnection,
  type Diagnostic,
  Range,
  TextDocumentSyncKind,
  type TextEdit,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../package.json';
import { formatSheet } from '../format/format';
import type { Source } from '../language/diagnostic';
import { Failure } from '../system/failure';
import { completionsAt } from './completion';
import { fixesFor } from './fixes';
import { hoverAt } from './hover';
import type { Project } from './project';
import { pathOf, Session, shownAs, textOf } from './session';

function sourceOf(document: TextDocument): Source {
  return { path: pathOf(document.uri), name: document.uri, text: textOf(document) };
}

function replacement(document: TextDocument, newText: string): TextEdit[] {
  return [{ range: Range.create(document.positionAt(0), document.positionAt(document.getText().length)), newText }];
}

function formatting(document: TextDocument): TextEdit[] {
  try {
    const text = formatSheet(sourceOf(document));
    return text === document.getText() ? [] : replacement(document, text);
  } catch (error) {
    // The diagnostics already say why it does not parse.
    if (error instanceof Failure) return [];
    throw error;
  }
}

function quickFixes(project: Project, document: TextDocument, { range, context }: CodeActionParams): CodeAction[] {
  const path = pathOf(document.uri);
  const action = (title: string, diagnostics: Diagnostic[], edits: TextEdit[]): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics,
    edit: { changes: { [document.uri]: edits } },
  });
  const mends = project.errors
    .filter(
      (each) =>
        project.pathOf(each) === path && each.line - 1 <= range.end.line && range.start.line <= each.endLine - 1,
    )
    .flatMap((error) =>
      fixesFor(error).map(({ title, start, end, text }) =>
        action(
          title,
          [shownAs(error)],
          [{ range: Range.create(error.line - 1, start, error.line - 1, end), newText: text }],
        ),
      ),
    );
  const redundant = context.diagnostics.filter(({ code }) => code === 'redundant-rule');
  const text = redundant.length > 0 ? project.withoutRedundancy(path) : undefined;
  return text === undefined ? mends : [action('Remove the redundant rules', redundant, replacement(document, text))];
}

/** Speaks the Language Server Protocol on standard input and output, until the editor ends it. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const session = new Session(connection);
  /** World files get diagnostics and fixes only; their schema does the rest. */
  const sheetAt = (uri: string): TextDocument | undefined =>
    /\.ya?ml$/.test(uri) ? undefined : session.documents.get(uri);

  connection.onInitialize(() => ({
    serverInfo: { name: 'umwelt', version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      completionProvider: { triggerCharacters: ['#', '.', '[', ':', '/', '"', '@', '('] },
      hoverProvider: true,
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
      documentFormattingProvider: true,
    },
  }));
  connection.onDidChangeWatchedFiles(() => session.refresh());
  connection.onCodeAction((request) => {
    const { uri } = request.textDocument;
    const [document, project] = [session.documents.get(uri), session.projectOf(uri)];
    return document && project && quickFixes(project, document, request);
  });
  connection.onDocumentFormatting(({ textDocument: { uri } }) => {
    const document = sheetAt(uri);
    return document && formatting(document);
  });
  connection.onCompletion(({ textDocument: { uri }, position }) => {
    const [document, known] = [sheetAt(uri), session.projectOf(uri)?.known];
    if (!document || !known) return [];
    const offset = document.offsetAt(position);
    const rangeBefore = (length: number): Range => Range.create(document.positionAt(offset - length), position);
    // Paths are listed by what has been typed, so the editor must ask again as that grows.
    return { isIncomplete: true, items: completionsAt(known, sourceOf(document), offset, rangeBefore) };
  });
  connection.onHover(({ textDocument: { uri }, position }) => {
    const [document, project] = [sheetAt(uri), session.projectOf(uri)];
    const value = document && project && hoverAt(project, sourceOf(document), document.offsetAt(position));
    return value ? { contents: { kind: 'markdown', value } } : undefined;
  });
  connection.listen();
}
