import { gate, tell, type Reply } from "../plugin/relay.ts";

// The parts of OpenCode's plugin interface that are used here.
type Part = { type: string; text?: string; synthetic?: boolean };
type Call = { sessionID: string };
type Event = { type: string; properties: { sessionID?: string; info?: { id: string; parentID?: string } } };
interface Host {
  directory: string;
  client: {
    session: { promptAsync(request: { path: { id: string }; body: { agent?: string; parts: Part[] } }): Promise<unknown> };
    tui?: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
  };
}

interface Session {
  agent?: string;
  /** The reply to the start or the last compaction. OpenCode rebuilds the system prompt for each request. */
  opening?: Promise<Reply>;
  /** The reply to the current prompt. */
  turn?: Reply;
}

export const Gatepost = async ({ client, directory: cwd }: Host) => {
  const sessions = new Map<string, Session>();
  const parents = new Map<string, string>();
  const stopping = new Set<Promise<unknown>>();
  let mcpServers: string[] | undefined;

  const rootOf = (id: string): string => {
    const parent = parents.get(id);
    return parent ? rootOf(parent) : id;
  };
  const about = (id: string) => ({ cwd, mcpServers, session: { id, root: rootOf(id), agent: sessions.get(id)?.agent } });
  const report = async (event: string, id: string, payload: object = {}) => {
    const reply = await tell(event, { ...about(id), ...payload });
    const message = reply.deny ?? reply.notice; // OpenCode does not show why a prompt failed.
    if (message) client.tui?.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    return reply;
  };
  const open = async (id: string, agent?: string) => {
    const session = sessions.get(id) ?? {};
    sessions.set(id, session);
    session.agent = agent ?? session.agent;
    await (session.opening ??= report("session.created", id));
    return session;
  };
  const idle = async (id: string, session: Session) => {
    const reply = await report("session.idle", id);
    if (!reply.continue || parents.has(id)) return;
    const parts = [{ type: "text", text: reply.continue, synthetic: true }];
    await client.session.promptAsync({ path: { id }, body: { agent: session.agent, parts } });
  };
  const close = async (id: string) => {
    if (sessions.delete(id)) await report("session.deleted", id);
  };

  return {
    config: async (config: { mcp?: object }) => {
      mcpServers = Object.keys(config.mcp ?? {});
    },
    "chat.message": async (input: Call, output: { message: { agent?: string }; parts: Part[] }) => {
      const session = await open(input.sessionID, output.message.agent);
      const parts = output.parts.filter((part) => part.type === "text" && !part.synthetic);
      if (parts.length === 0) return;
      session.turn = await report("chat.message", input.sessionID, { input, output: { parts } });
      if (session.turn.deny) throw new Error(session.turn.deny);
    },
    "experimental.chat.system.transform": async (input: Partial<Call>, output: { system: string[] }) => {
      if (!input.sessionID) return;
      const session = await open(input.sessionID);
      for (const reply of [await session.opening, session.turn]) {
        if (reply?.preface) output.system.unshift(reply.preface);
        if (reply?.context) output.system.push(reply.context);
      }
    },
    "tool.execute.before": async (input: Call, output: object) => {
      const { deny } = await gate("tool.execute.before", { ...about(input.sessionID), input, output });
      if (deny) throw new Error(deny);
    },
    "tool.execute.after": async (input: Call, output?: { output?: string; content?: Part[]; metadata?: { exit?: unknown } }) => {
      const { context } = await report("tool.execute.after", input.sessionID, { input, output: { metadata: { exit: output?.metadata?.exit } } });
      if (!context || !output) return;
      if (output.content) output.content.push({ type: "text", text: context });
      else output.output = `${output.output ?? ""}\n\n${context}`;
    },
    "experimental.session.compacting": async (input: Call) => {
      await report("experimental.session.compacting", input.sessionID);
    },
    event: async ({ event: { type, properties } }: { event: Event }) => {
      if (type === "session.created" && properties.info?.parentID) parents.set(properties.info.id, properties.info.parentID);
      const id = properties.sessionID ?? properties.info?.id;
      const session = id && sessions.get(id);
      if (!session) return;
      if (type === "session.compacted") session.opening = report(type, id);
      if (type === "session.deleted") await close(id);
      if (type === "session.idle") {
        const stop = idle(id, session).catch(() => {}).finally(() => stopping.delete(stop));
        stopping.add(stop);
      }
    },
    dispose: async () => {
      await Promise.all(stopping);
      await Promise.all([...sessions.keys()].map(close));
    },
  };
};
