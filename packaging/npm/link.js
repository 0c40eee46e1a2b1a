// Links this platform's programs into native/, where hooks start them without Node.
// It runs when the package is installed, and else when gatepost is first started.
const fs = require("node:fs");
const path = require("node:path");

function platformFolder() {
  const name = `gatepost-${process.platform}-${process.arch}`;
  try {
    return path.dirname(require.resolve(`${name}/package.json`));
  } catch {
    throw new Error(`the package ${name} is not installed. It is an optional dependency, so install without ` +
      "--omit=optional. If there is none for this platform, build gatepost from its source.");
  }
}

/** @returns {string} The path of gatepost. It throws if this platform's package is not installed. */
function link() {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const source = platformFolder();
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
if (require.main === module) {
  try {
    link();
  } catch (error) {
    console.warn(`gatepost: ${error.message}`); // The project's other packages are installed all the same.
  }
}
