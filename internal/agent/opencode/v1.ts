import { textsOf, type Part } from "../plugin/relay.ts";
import { confirmLoaded, followSessions, type ToolCall } from "./sessions.ts";

// The parts of OpenCode 1's plugin interface that are used here.
type EventV1 = { type: string; properties: { sessionID?: string; info?: { id: string } } };
type OutputV1 = { output?: string; content?: Part[]; metadata?: { exit?: unknown; sessionId?: string } };
interface ContextV1 {
  directory: string;
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
      prompt(request: { path: { id: string }; body: { agent?: string; parts: Part[] } }): Promise<unknown>;
    };
    tui?: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
  };
}

export async function server({ client, directory: cwd }: ContextV1) {
  let settings: { shell?: string; mcpServers?: string[] } = {};
  const sessions = followSessions({
    surroundings: async () => ({ cwd, ...settings }),
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    prompt: (id, text, agent) =>
      client.session.prompt({ path: { id }, body: { agent, parts: [{ type: "text", text, synthetic: true }] } }),
    show: (message) => client.tui?.showToast({ body: { message, variant: "warning" } }).catch(() => {}),
  });

  return {
    config: async (config: { shell?: string; mcp?: object }) => {
      settings = { shell: config.shell ?? process.env.SHELL, mcpServers: Object.keys(config.mcp ?? {}) };
      confirmLoaded();
    },
    "chat.message": (input: { sessionID: string }, output: { message: { agent?: string }; parts: Part[] }) => {
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic);
      return sessions.prompted(input.sessionID, typed, output.message.agent);
    },
    "experimental.chat.system.transform": async (input: { sessionID?: string }, output: { system: string[] }) => {
      if (!input.sessionID) return;
      const { before, after } = await sessions.context(input.sessionID);
      output.system.unshift(...before);
      output.system.push(...after);
    },
    "tool.execute.before": async (call: ToolCall, output: { args: unknown }) => {
      await sessions.beforeTool(call, output.args);
    },
    "tool.execute.after": async ({ args, ...call }: ToolCall & { args: unknown }, output: OutputV1 = {}) => {
      const parts = await sessions.afterTool(call, args, {
        parts: output.content ?? [{ type: "text", text: output.output }],
        exit: output.metadata?.exit,
        subagent: call.tool === "task" ? output.metadata?.sessionId : undefined,
      });
      if (output.content) output.content = parts;
      else output.output = textsOf(parts).join("\n\n");
    },
    "experimental.session.compacting": (input: { sessionID: string }) => sessions.compacting(input.sessionID),
    event: async ({ event: { type, properties } }: { event: EventV1 }) => {
      const id = properties.sessionID ?? properties.info?.id ?? "";
      if (type === "session.compacted") sessions.compacted(id);
      if (type === "session.idle") sessions.idle(id);
      if (type === "session.deleted") await sessions.close(id);
    },
    dispose: sessions.dispose,
  };
}
