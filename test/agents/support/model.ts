import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const sse = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const data = (...chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
const textOf = (content) =>
  typeof content === 'string' ? content : content.map((part) => part.text ?? JSON.stringify(part)).join('\n');

/** Each model API: where a request keeps tool results, and how to stream back tool calls, or text if there are none. */
export const PROTOCOLS = {
  anthropic: {
    results: (request) =>
      request.messages
        .flatMap((message) => message.content)
        .filter((block) => block.type === 'tool_result')
        .map((block) => ({ id: block.tool_use_id, text: textOf(block.content), failed: block.is_error === true })),
    reply: (calls, turn) => {
      const blocks = calls.length
        ? calls.map(({ id, tool, input }) => [
            { type: 'tool_use', id, name: tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          ])
        : [
            [
              { type: 'text', text: '' },
              { type: 'text_delta', text: 'done' },
            ],
          ];
      const usage = { input_tokens: 1, output_tokens: 1 };
      return sse([
        { type: 'message_start', message: { id: `msg_${turn}`, role: 'assistant', model: 'mock', content: [], usage } },
        ...blocks.flatMap(([content_block, delta], index) => [
          { type: 'content_block_start', index, content_block },
          { type: 'content_block_delta', index, delta },
          { type: 'content_block_stop', index },
        ]),
        { type: 'message_delta', delta: { stop_reason: calls.length ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ]);
    },
  },

  responses: {
    results: (request) =>
      request.input
        .filter((item) => item.type?.endsWith('_call_output'))
        .map((item) => ({ id: item.call_id, text: textOf(item.output) })),
    reply: (calls, turn) => {
      const items = calls.map(({ id, tool, input }) =>
        typeof input === 'string'
          ? { type: 'custom_tool_call', call_id: id, name: tool, input }
          : { type: 'function_call', call_id: id, name: tool, arguments: JSON.stringify(input) },
      );
      const done = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] };
      return sse([
        { type: 'response.created', response: { id: `resp_${turn}` } },
        ...(items.length ? items : [done]).map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { id: `resp_${turn}` } },
      ]);
    },
  },

  gemini: {
    results: (request) =>
      request.contents
        .flatMap((content) => content.parts)
        .flatMap((part) => part.functionResponse ?? [])
        .map(({ id, response }) => ({ id: id.match(/call_\d+_/)?.[0], text: response.output ?? response.error })),
    reply: (calls) => {
      const parts = calls.map(({ id, tool, input }) => ({ functionCall: { id, name: tool, args: input } }));
      const content = { role: 'model', parts: parts.length ? parts : [{ text: 'done' }] };
      return data({ candidates: [{ content, finishReason: 'STOP' }] });
    },
  },

  chat: {
    results: (request) =>
      request.messages
        .filter((message) => message.role === 'tool')
        .map((message) => ({ id: message.tool_call_id, text: textOf(message.content) })),
    reply: (calls, turn) => {
      const tool_calls = calls.map(({ id, tool, input }, index) => ({
        index,
        id,
        type: 'function',
        function: { name: tool, arguments: JSON.stringify(input) },
      }));
      const chunk = (choice) => ({ id: `chat_${turn}`, object: 'chat.completion.chunk', choices: [choice] });
      return `${data(
        chunk({ index: 0, delta: { role: 'assistant', ...(calls.length ? { tool_calls } : { content: 'done' }) } }),
        chunk({ index: 0, delta: {}, finish_reason: calls.length ? 'tool_calls' : 'stop' }),
      )}data: [DONE]\n\n`;
    },
  },
};

/** Listens on a free loopback port. */
export async function listen(handler) {
  const server = createServer(handler);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as { port: number };
  return { port, url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/**
 * A model that plays a script, one entry per turn. An entry is a call `{ tool, input }`, a list of calls to make at
 * once, or a function from the results so far to either. `results` fills up in the order of the calls.
 */
export async function mockModel(protocol, script, onTurn = (_calls) => {}) {
  const results = [];
  const requests = [];
  let turn = 0;
  let made = 0;
  const server = await listen(async (incoming, response) => {
    if (incoming.method !== 'POST' || /count/i.test(incoming.url)) return response.writeHead(404).end('{}');
    const request = (await json(incoming)) as { tools?: unknown[] };
    let calls = [];
    // Clients also make side requests, for titles and the like. Those offer no tools.
    if (request.tools?.length) {
      requests.splice(0, requests.length, request);
      for (const { id, ...result } of protocol.results(request)) results[Number(id?.split('_')[1])] = result;
      const entry = script[turn++] ?? [];
      calls = [typeof entry === 'function' ? await entry(results) : entry].flat();
    }
    onTurn(calls);
    const numbered = calls.map((call) => ({ ...call, id: `call_${made++}_` }));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(protocol.reply(numbered, turn));
  });
  return { ...server, results, lastRequest: () => requests[0] };
}
