import { createHash } from "node:crypto";

export const hashBytes = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** A client for the /v1/files routes that sends and receives raw bytes. */
export function createFilesClient(ambit, key = ambit.key) {
  const send = (path, { headers, ...init } = {}) =>
    fetch(`${ambit.url}/v1/files${path}`, { ...init, headers: { authorization: `Bearer ${key}`, ...headers } });
  const post = (body, query = "", headers = {}) => send(query, { method: "POST", body, headers });
  return {
    post,
    get: (id) => send(`/${id}`),
    store: async (name, body) => (await post(Buffer.from(body), `?name=${encodeURIComponent(name)}`)).json(),
    bytes: async (id) => Buffer.from(await (await send(`/${id}`)).arrayBuffer()),
  };
}

/** Returns a request handler for the test site that responds with a file. */
export const serveFile =
  (body, type, headers = {}) =>
  (_, response) =>
    void response.writeHead(200, { ...(type && { "content-type": type }), ...headers }).end(body);

export const createAttachmentHeaders = (name) => ({ "content-disposition": `attachment; filename="${name}"` });

/** A PDF with one page for each list of lines. */
export const createTextPdf = (pages) =>
  createPdf(
    pages.map(
      (lines) =>
        `BT /F 11 Tf 14 TL 50 740 Td ${lines.map((line) => `(${line.replace(/[()\\]/g, "\\$&")}) '`).join(" ")} ET`,
    ),
  );

/** A PDF with one page for each content stream. They can use the font /F, the layer /Off, and /Clear and /Half alpha. */
export function createPdf(contents) {
  const resources = `/Font << /F 3 0 R >> /Properties << /Off 4 0 R >> /ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> >>`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >> >>",
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, index) => `${5 + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    "<< /Type /OCG /Name (Off) >>",
    ...contents.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${resources} >> /Contents ${6 + 2 * index} 0 R >>`,
      `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    ]),
  ];
  let [file, table] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer << /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF`,
  );
}
