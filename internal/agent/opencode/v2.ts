import { textsOf, type Part } from "../plugin/relay.ts";
import { confirmLoaded, followSessions } from "./sessions.ts";

// The parts of OpenCode 2's plugin interface that are used here.
type Hooks<Events> = {
  hook<Name extends keyof Events>(name: Name, handle: (event: Events[Name]) => unknown): Promise<unknown>;
};
type InSession = { sessionID: string };
type CallV2 = InSession & { tool: string; id: string; input: unknown };
type ResultV2 = { content?: string | Part[]; output?: unknown; metadata?: { exit?: unknown; sessionID?: string } };
type RequestV2 = InSession & { agent: string; system: Part[]; tools: Record<string, { description: string }> };
interface ContextV2 {
  location: { directory: string };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: Partial<InSession> }> };
  mcp: { list(): Promise<{ data: { name: string }[] }> };
  permission: Hooks<{ evaluate: InSession & { source?: { id?: string }; effect: string } }>;
  session: Hooks<{ prompt: InSession & { prompt: { text: string } }; context: RequestV2; compaction: InSession }> & {
    get(request: InSession): Promise<{ parentID?: string }>;
    synthetic(request: InSession & { text: string }): Promise<unknown>;
    wait(request: InSession): Promise<unknown>;
  };
  /** OpenCode 1 calls setup as well, without this. */
  tool?: Hooks<{
    "execute.before": CallV2;
    "execute.after": CallV2 & { result?: ResultV2; error?: { message: string } };
  }>;
}

export async function setup(ctx: ContextV2) {
  if (!ctx.tool) return undefined;
  let shell: string | undefined;
  const granted = new Set<string>();
  const sessions = followSessions({
    surroundings: async () => {
      const mcpServers = (await ctx.mcp.list()).data.map(({ name }) => name);
      return { cwd: ctx.location.directory, shell, mcpServers };
    },
    parentOf: async (sessionID) => (await ctx.session.get({ sessionID })).parentID,
    prompt: async (sessionID, text) => {
      await ctx.session.synthetic({ sessionID, text });
      await ctx.session.wait({ sessionID });
    },
  });
  const callOf = ({ tool, sessionID, id }: CallV2) => ({ tool, sessionID, callID: id });

  await ctx.tool.hook("execute.before", async (event) => {
    // Calls from one script share an ID, so each decision replaces the one before.
    granted.delete(event.sessionID + event.id);
    if (await sessions.beforeTool(callOf(event), event.input)) granted.add(event.sessionID + event.id);
  });
  await ctx.permission.hook("evaluate", (event) => {
    if (event.effect === "ask" && granted.has(event.sessionID + event.source?.id)) event.effect = "allow";
  });
  await ctx.tool.hook("execute.after", async (event) => {
    const { result, error } = event;
    granted.delete(event.sessionID + event.id);
    const shown = error?.message ?? result?.content ?? JSON.stringify(result?.output) ?? "";
    const parts = await sessions.afterTool(callOf(event), event.input, {
      parts: typeof shown === "string" ? [{ type: "text", text: shown }] : shown,
      exit: result?.metadata?.exit,
      failed: error !== undefined,
      subagent: event.tool === "subagent" ? result?.metadata?.sessionID : undefined,
    });
    if (error) error.message = textsOf(parts).join("\n\n");
    else event.result = { ...result, content: parts };
  });
  await ctx.session.hook("prompt", ({ sessionID, prompt }) =>
    sessions.prompted(sessionID, [{ type: "text", text: prompt.text }]),
  );
  await ctx.session.hook("context", async ({ sessionID, agent, system, tools }) => {
    // Only the tool's description says, before a call, which shell will run it.
    shell = tools.shell?.description.match(/Commands run on \S+ using (\w+)/)?.[1] ?? shell;
    const { before, after } = await sessions.context(sessionID, agent);
    system.unshift(...before.map((text) => ({ type: "text", text })));
    system.push(...after.map((text) => ({ type: "text", text })));
  });
  await ctx.session.hook("compaction", ({ sessionID }) => sessions.compacting(sessionID));

  const ended = new AbortController();
  const listen = async () => {
    for await (const { type, data } of ctx.event.subscribe({ signal: ended.signal })) {
      const id = data?.sessionID ?? "";
      if (type === "session.compaction.ended") sessions.compacted(id);
      if (type === "session.execution.succeeded") sessions.idle(id);
      if (type === "session.deleted") await sessions.close(id);
    }
  };
  listen().catch(() => {});
  confirmLoaded();
  return () => {
    ended.abort();
    return sessions.dispose();
  };
}
