// Written by `bash-diet install pi`, and removed by `bash-diet uninstall pi`.
import { execFile } from "node:child_process";

const { bashEnv, zdotdir, binary, note } = "@SETTINGS@";

export default function bashDiet(pi) {
  // pi hands its own environment to each command. The preamble acts only in the shell of a tool call.
  for (const [name, ours] of [
    ["BASH_ENV", bashEnv],
    ["ZDOTDIR", zdotdir],
  ]) {
    const theirs = process.env[name];
    if (theirs && theirs !== ours) process.env[`BASH_DIET_NEXT_${name}`] = theirs;
    process.env[name] = ours;
  }

  pi.on("before_agent_start", (event) => {
    event.systemPromptOptions.sections.shell_output = note;
  });

  // A call by another tool, such as a codemode script, is read by a program and not by the model.
  const scripted = new Set();
  pi.on("tool_execution_start", (event) => {
    if (event.toolName !== "bash" || !event.parentToolCallId) return;
    scripted.add(event.toolCallId);
    process.env.BASH_DIET_PI_SCRIPT = "1";
  });
  pi.on("tool_execution_end", (event) => {
    if (scripted.delete(event.toolCallId) && scripted.size === 0) delete process.env.BASH_DIET_PI_SCRIPT;
  });

  pi.on("tool_result", async (event, context) => {
    const tool = { read: "Read", grep: "Grep" }[event.toolName];
    const path = event.input?.path;
    if (!tool || !String(path).includes("bash-diet")) return;
    const session = context.sessionManager.getSessionId();
    const chars = event.content.reduce((sum, part) => sum + (part.text?.length ?? 0), 0);
    const call = [`--session=${session}`, `--call=${session}/${event.toolCallId}`, `--tool=${tool}`];
    const words = ["opened", ...call, `--project=${context.cwd}`, `--chars=${chars}`, "--", path];
    // No fault of the ledger may fail the model's read.
    await new Promise((done) => execFile(binary, words, { timeout: 2000 }, done)).catch(() => {});
  });
}
