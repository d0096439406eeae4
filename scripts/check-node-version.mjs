// Imported first by each entry point. Plain JavaScript, so that an older Node.js prints this message and not a SyntaxError.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(
    `ambit requires Node.js 26 or later, but this is ${process.version}. Install it from https://nodejs.org.`,
  );
  process.exit(1);
}
