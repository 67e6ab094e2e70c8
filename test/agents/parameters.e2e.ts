// The guard passes over a field that it does not know. When this fails, find out what the new tool or field reaches,
// and teach that to the adapter or to vocab/tools.yml before you list it here.
import { guarded } from '../hook/support';
import { drive } from './support/clients';

const GREP = 'pattern glob type output_mode head_limit multiline -i -n -A -B -C';
/** Tools that reach no file, program or host, or that are judged as unknown whatever their input is. */
const ANY = undefined;

const REVIEWED = {
  'claude-code': {
    Bash: 'command timeout description run_in_background dangerouslyDisableSandbox',
    Monitor: 'command ws description timeout_ms',
    Read: 'file_path offset limit pages allow_large',
    Write: 'file_path content',
    Edit: 'file_path old_string new_string replace_all',
    NotebookEdit: 'notebook_path cell_id new_source cell_type edit_mode',
    Grep: `${GREP} path context offset -o`,
    Glob: 'pattern path',
    WebFetch: 'url prompt offset',
    WebSearch: 'query allowed_domains blocked_domains',
    Agent: 'description prompt subagent_type model effort run_in_background isolation',
    ...all(
      'AskUserQuestion ListAgents ReportFindings ScheduleWakeup Skill ToolSearch Workflow DeferredToolPlaceholder',
    ),
  },
  codex: {
    exec_command:
      'cmd workdir shell login tty justification prefix_rule sandbox_permissions max_output_tokens yield_time_ms',
    write_stdin: 'chars session_id max_output_tokens yield_time_ms',
    apply_patch: '',
    view_image: 'path',
    ...all('list_agent_models tool_search web_search'),
  },
  gemini: {
    run_shell_command: 'command description dir_path is_background delay_ms',
    read_file: 'file_path start_line end_line',
    write_file: 'file_path content',
    replace: 'file_path instruction old_string new_string allow_multiple',
    grep_search:
      'pattern dir_path include_pattern exclude_pattern no_ignore names_only case_sensitive fixed_strings context after before max_matches_per_file total_max_matches',
    glob: 'pattern dir_path case_sensitive respect_git_ignore respect_gemini_ignore',
    list_directory: 'dir_path ignore file_filtering_options',
    web_fetch: 'prompt',
    google_web_search: 'query',
    ...all('update_topic write_todos enter_plan_mode invoke_agent activate_skill'),
    ...all('list_background_processes read_background_output'),
  },
  copilot: {
    bash: 'command description shellId mode detach initial_wait',
    view: 'path view_range forceReadLargeFiles',
    create: 'path file_text',
    edit: 'path old_str new_str',
    grep: `${GREP} paths`,
    glob: 'pattern paths',
    ...all('read_bash stop_bash list_bash task read_agent list_agents write_agent'),
    ...all('skill sql session_store_sql fetch_copilot_cli_documentation'),
  },
};

function all(names) {
  return Object.fromEntries(names.split(' ').map((name) => [name, ANY]));
}

/** Each tool's name and parameters, in any of the model APIs. */
function declared(request) {
  return request.tools
    .flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool)
    .map(({ name, type, input_schema, parameters, parametersJsonSchema }) => [
      name ?? type,
      Object.keys((input_schema ?? parameters ?? parametersJsonSchema)?.properties ?? {}),
    ]);
}

test.each([
  ['claude-code', []],
  ['claude-code', ['--tools', 'Grep,Glob,Monitor,NotebookEdit,WebFetch,WebSearch']],
  ['codex', []],
  ['gemini', []],
  ['copilot', []],
])('%s %j declares no tool or parameter that is not reviewed', async (agent, args) => {
  const workspace = guarded();
  workspace.commit('src');
  const { lastRequest } = await drive(agent, workspace, [], { args });
  const unreviewed = declared(lastRequest).flatMap(([tool, names]) => {
    if (!Object.hasOwn(REVIEWED[agent], tool)) return [tool];
    const known = REVIEWED[agent][tool]?.split(' ') ?? names;
    return names.filter((name) => !known.includes(name)).map((name) => `${tool}.${name}`);
  });
  expect(unreviewed).toEqual([]);
});
