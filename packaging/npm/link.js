// Links this platform's programs into native/, where hooks start them without Node.
// It runs when the package is installed, and else when gatepost is first started.
const fs = require("node:fs");
const path = require("node:path");

/** @returns {string} The path of gatepost. */
function link() {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const manifest = require.resolve(`gatepost-${process.platform}-${process.arch}/package.json`);
  const source = path.dirname(manifest);
  const native = path.join(__dirname, "native");
  try {
    fs.mkdirSync(native, { recursive: true });
    // Hooks start gatepost as soon as it is there, and it needs the other program.
    for (const name of [`gatepost-hugo${suffix}`, `gatepost${suffix}`]) {
      if (!fs.existsSync(path.join(native, name))) fs.linkSync(path.join(source, name), path.join(native, name));
    }
    return path.join(native, `gatepost${suffix}`);
  } catch {
    return path.join(source, `gatepost${suffix}`); // The folder is read-only, or its disk has no links.
  }
}

module.exports = { link };
if (require.main === module) link();
