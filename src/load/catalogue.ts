import type { DeclaredEntity } from '../../world/world';
import type { Source } from '../language/diagnostic';

const TOOLS =
  'Agent AskUserQuestion Bash Edit EnterPlanMode ExitPlanMode Glob Grep Monitor MultiEdit NotebookEdit Read Skill TodoWrite WebFetch WebSearch Write';

export function builtInTools(source: Source): DeclaredEntity[] {
  return TOOLS.split(' ').map((id) => ({
    type: 'tool',
    id,
    classes: ['builtin'],
    attributes: {},
    span: { source, start: 0, end: 0 },
  }));
}
