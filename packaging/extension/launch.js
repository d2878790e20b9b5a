// Finds the installed Hitherto, and passes Claude Desktop's messages to and from its MCP server.
const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const { homedir } = require("node:os");
const path = require("node:path");

const name = process.platform === "win32" ? "hitherto.exe" : "hitherto";

// A setting that was left empty can arrive as its own placeholder.
function setting(variable) {
  const value = process.env[variable] ?? "";
  return value.startsWith("${") ? "" : value;
}

function places() {
  const chosen = setting("HITHERTO_CHOSEN_PROGRAM");
  if (chosen.endsWith(".app")) return [path.join(chosen, "Contents/MacOS", name)];
  // The window's program, which lies beside it, is easily picked by mistake.
  if (chosen) return [chosen.replace(/hitherto-window(\.exe)?$/i, name)];
  return [
    path.join(homedir(), ".local/bin"),
    "/Applications/Hitherto.app/Contents/MacOS",
    path.join(homedir(), "Applications/Hitherto.app/Contents/MacOS"),
    path.join(process.env.LOCALAPPDATA ?? homedir(), "Programs/hitherto"),
    ...(process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute),
  ].map((folder) => path.join(folder, name));
}

function fail(cause) {
  console.error(`${cause} Install Hitherto, or choose its command in this extension's settings.`);
  process.exit(1);
}

const program = places().find(existsSync) ?? fail("The hitherto command was not found.");
const home = setting("HITHERTO_CHOSEN_HOME");
// The name is the one that `hitherto connect claude-desktop` gives, so that the same grant applies.
const server = spawn(program, ["mcp", "--client", "claude-desktop"], {
  env: { ...process.env, ...(home && { HITHERTO_HOME: home }) },
  windowsHide: true,
});
server.on("error", (error) => fail(`${program} could not be started (${error.code}).`));
server.on("close", (code) => process.stdout.write("", () => process.exit(code ?? 1)));
server.stdin.on("error", () => {}); // It has ended, which "close" reports.

// Piped, because the Node inside Claude Desktop need not have real standard streams to hand down.
process.stdin.pipe(server.stdin);
server.stdout.on("data", (bytes) => process.stdout.write(bytes));
server.stderr.on("data", (bytes) => process.stderr.write(bytes));
// The server saves and leaves when its input ends. On Windows a signal would kill it at once.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.stdin.end());
