// Written by `bash-diet install opencode`, and removed by `bash-diet uninstall opencode`.
import { execFile } from "node:child_process";

const { bashEnv, zdotdir, binary, note } = "@SETTINGS@";

export const BashDiet = async ({ directory }) => ({
  "shell.env": async (input, output) => {
    // Without a call it is the user's own terminal.
    if (!input.callID) return;
    for (const [name, ours] of [
      ["BASH_ENV", bashEnv],
      ["ZDOTDIR", zdotdir],
    ]) {
      const theirs = output.env[name] ?? process.env[name];
      if (theirs && theirs !== ours) output.env[`BASH_DIET_NEXT_${name}`] = theirs;
      output.env[name] = ours;
    }
    // Only a shell whose parent is this process is the call's own.
    output.env.BASH_DIET_OPENCODE = `${input.callID}/${process.pid}`;
  },
  "tool.execute.after": async (input, result) => {
    const tool = { read: "Read", grep: "Grep" }[input.tool];
    const path = input.args?.filePath ?? input.args?.path;
    if (!tool || !String(path).includes("bash-diet")) return;
    // The shell is told of no session, so its results have none either.
    const call = ["--session=", `--call=${input.sessionID}/${input.callID}`, `--tool=${tool}`];
    const words = ["opened", ...call, `--project=${directory}`, `--chars=${result?.output?.length ?? 0}`, "--", path];
    // No fault of the ledger may fail the model's read.
    await new Promise((done) => execFile(binary, words, { timeout: 2000 }, done)).catch(() => {});
  },
  "experimental.chat.system.transform": async (_input, output) => {
    // A second system message is more than some providers accept.
    output.system.push([output.system.pop(), note].filter(Boolean).join("\n\n"));
  },
});
