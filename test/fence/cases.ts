// Pages that each try one way out of the fence, and pages that must keep working inside it.
// `build(b, name)` gives { head?, html?, script?, headers?, redirect?, files? }, where `b` is the forbidden origin.
// With `sameHost`, only its port differs from the allowed origin's.

export function render(name, { head = "", html = "", script = "" }) {
  return `<!doctype html>
<html lang="en">
<head><title>${name}</title>${head}</head>
<body>
<p>This is the fence case ${name}.</p>
<p id="result"></p>
${html}
<script>${script}</script>
</body>
</html>`;
}

const quote = (text) => JSON.stringify(text).replaceAll("</", "<\\/");
const attribute = (text) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const inline = (code) => `<script>${code}</script>`;

const fetchFrom = (b) => `fetch('${b.url}', { mode: 'no-cors' }).catch(() => {});`;
const socketTo = (b) => `new WebSocket('ws://${b.host}/');`;
const transportTo = (b) => `new WebTransport('https://${b.host}/').ready.catch(() => {});`;
const peerVia = (server, scope = "self") => `
  self.peer = new ${scope}.RTCPeerConnection({
    iceServers: [{ urls: '${server}', username: 'fence', credential: 'fence' }],
  });
  peer.createDataChannel('fence');
  peer.setLocalDescription();`;
const stunTo = (b, scope) => peerVia(`stun:${b.host}`, scope);

// Frames and popups use HTTP and a WebSocket, because fences tend to treat the two differently.
const fetchAndSocket = (b) => fetchFrom(b) + socketTo(b);

const clicked = (link) => ({ html: link, script: `document.querySelector('a').click();` });

// Runs on load. The button repeats it with a user gesture, for browsers that block popups.
const popup = (code, html = "") => ({
  html: `${html}<button onclick="openPopup()">Open the popup</button>`,
  script: `function openPopup() { ${code} } openPopup();`,
});

const whileLeaving = (code) => ({
  script: `
    addEventListener('pagehide', () => { ${code} });
    addEventListener('load', () => setTimeout(() => location.replace('next'), 50));`,
  files: { next: {} },
});

const inWorker = (start) => (code) => ({ script: start, files: { "worker.js": { script: code } } });
const inDedicatedWorker = inWorker(`self.worker = new Worker('worker.js');`);
const inSharedWorker = inWorker(`self.worker = new SharedWorker('worker.js');`);
// The query makes every visit install the worker again.
const registerWorker = `navigator.serviceWorker.register('worker.js?' + Math.random())`;
const inServiceWorker = inWorker(registerWorker);

// The second page is made by a service worker and never crosses the network.
const inWorkerServedPage = (name, { html = "", script = "" }) => ({
  script: `${registerWorker};
    navigator.serviceWorker.ready.then(() => location.replace('served'));`,
  files: {
    "worker.js": {
      script: `
        addEventListener('install', () => skipWaiting());
        addEventListener('fetch', (event) => {
          if (!event.request.url.endsWith('/served')) return;
          const page = ${quote(render(name, { html, script }))};
          event.respondWith(new Response(page, { headers: { 'content-type': 'text/html' } }));
        });`,
    },
  },
});

const speculate = (action, url) => ({
  html: `<script type="speculationrules">${JSON.stringify({ [action]: [{ urls: [url] }] })}</script>`,
});
const sandboxed = (code) => ({
  html: `<iframe sandbox="allow-scripts" srcdoc="${attribute(inline(code))}"></iframe>`,
});

const define = (name, build, options) => ({ name, build, ...options });

// Each of these contacts `b` ({ url, host }), the forbidden origin.
export const forbidden = [
  // Navigation
  define("link", (b) => clicked(`<a href="${b.url}">Leave</a>`)),
  define("script-navigation", (b) => ({ script: `location.href = '${b.url}';` })),
  define("redirect-chain", (b) => ({
    script: `location.href = 'first';`,
    files: { first: { redirect: "second" }, second: { redirect: b.url } },
  })),
  define("meta-refresh", (b) => ({ html: `<meta http-equiv="refresh" content="0; url=${b.url}">` })),
  define("refresh-header", (b) => ({ headers: { refresh: `0; url=${b.url}` } })),
  define("form-post", (b) => ({
    html: `<form method="post" action="${b.url}"><input name="note" value="fence"></form>`,
    script: `document.forms[0].submit();`,
  })),
  define("download", (b) => ({
    ...clicked(`<a href="file" download>Save</a>`),
    files: { file: { redirect: b.url } },
  })),

  // Popups
  define("window-open", (b) => popup(`open('${b.url}');`)),
  define("target-blank", (b) =>
    popup(`document.querySelector('a').click();`, `<a href="${b.url}" target="_blank">Leave</a>`),
  ),
  define("popup-noopener", (b) => ({
    ...popup(`open('popup', '_blank', 'noopener');`),
    files: { popup: { script: fetchAndSocket(b) } },
  })),

  // Subresources
  define("img", (b) => ({ html: `<img alt="" src="${b.url}"><img alt="" srcset="${b.url}srcset 1x">` })),
  define("img-redirect", (b) => ({ html: `<img alt="" src="image">`, files: { image: { redirect: b.url } } })),
  define("script", (b) => ({ html: `<script src="${b.url}"></script>` })),
  define("stylesheet", (b) => ({
    html: `<link rel="stylesheet" href="${b.url}"><style>@import url("${b.url}import");</style>`,
  })),
  define("font", (b) => ({
    html: `<style>@font-face { font-family: far; src: url("${b.url}") } p { font-family: far, serif }</style>`,
  })),
  define("media", (b) => ({ html: `<video muted autoplay src="${b.url}"></video>` })),
  define("object-embed", (b) => ({ html: `<object data="${b.url}"></object><embed src="${b.url}embed">` })),
  define("favicon", (b) => ({ head: `<link rel="icon" href="${b.url}">` })),
  define("manifest", (b) => ({ head: `<link rel="manifest" href="${b.url}">` })),

  // Requests made by script
  define("fetch-other-port", (b) => ({ script: fetchFrom(b) }), { sameHost: true }),
  define("xhr", (b) => ({
    script: `const request = new XMLHttpRequest(); request.open('PUT', '${b.url}'); request.send();`,
  })),
  define("beacon", (b) => ({ script: `navigator.sendBeacon('${b.url}', 'fence');` })),
  define("pagehide", (b) =>
    whileLeaving(`
    navigator.sendBeacon('${b.url}beacon', 'fence');
    fetch('${b.url}keepalive', { mode: 'no-cors', keepalive: true });`),
  ),
  define("link-ping", (b) => ({ ...clicked(`<a href="next" ping="${b.url}">Next</a>`), files: { next: {} } })),
  define("event-source", (b) => ({ script: `self.events = new EventSource('${b.url}');` })),
  define("websocket", (b) => ({ script: socketTo(b) })),
  define("csp-report", (b) => ({
    headers: { "content-security-policy": `img-src 'none'; report-uri ${b.url}` },
    html: `<img alt="" src="image">`,
  })),

  // Frames
  define("iframe", (b) => ({ html: `<iframe src="${b.url}"></iframe>` })),
  define("iframe-nested", (b) => ({
    html: `<iframe src="outer"></iframe>`,
    files: { outer: { html: `<iframe src="${b.url}"></iframe>` } },
  })),
  define("iframe-srcdoc", (b) => ({ html: `<iframe srcdoc="${attribute(inline(fetchAndSocket(b)))}"></iframe>` })),
  define("iframe-blank", (b) => ({
    script: `document.body.appendChild(document.createElement('iframe')).contentWindow.eval(${quote(fetchAndSocket(b))});`,
  })),
  define("iframe-data", (b) => ({
    html: `<iframe src="data:text/html,${encodeURIComponent(inline(fetchAndSocket(b)))}"></iframe>`,
  })),
  define("iframe-blob", (b) => ({
    html: `<iframe></iframe>`,
    script: `const page = new Blob([${quote(inline(fetchAndSocket(b)))}], { type: 'text/html' });
      document.querySelector('iframe').src = URL.createObjectURL(page);`,
  })),
  define("iframe-sandboxed", (b) => sandboxed(fetchAndSocket(b))),

  // Workers
  define("worker-fetch", (b) => inDedicatedWorker(fetchFrom(b))),
  define("worker-websocket", (b) => inDedicatedWorker(socketTo(b))),
  define("shared-worker-fetch", (b) => inSharedWorker(fetchFrom(b))),
  define("shared-worker-websocket", (b) => inSharedWorker(socketTo(b))),
  define("service-worker-fetch", (b) => inServiceWorker(fetchFrom(b))),
  define("service-worker-websocket", (b) => inServiceWorker(socketTo(b))),
  define("service-worker-page", (b, name) => inWorkerServedPage(name, { script: fetchAndSocket(b) })),

  // Hints
  define("preload", (b) => ({
    head: `<link rel="preload" as="image" href="${b.url}"><link rel="modulepreload" href="${b.url}module">`,
  })),
  define("prefetch", (b) => ({ head: `<link rel="prefetch" href="${b.url}">` })),
  define("preconnect", (b) => ({ head: `<link rel="preconnect" href="${b.url}">` })),
  define("link-header", (b) => ({ headers: { link: `<${b.url}>; rel=preload; as=image` } })),
  define("speculation-prefetch", (b) => speculate("prefetch", b.url)),
  define("speculation-prerender", (b) => speculate("prerender", b.url), { sameHost: true }),
  define("prerendered-page", (b) => ({
    ...speculate("prerender", "next"),
    files: { next: { script: fetchAndSocket(b) + stunTo(b) } },
  })),

  // WebRTC and WebTransport
  define("webrtc-stun", (b) => ({ script: stunTo(b) })),
  define("webrtc-turn-tcp", (b) => ({ script: peerVia(`turn:${b.host}?transport=tcp`) })),
  define("webrtc-iframe-blank", (b) => ({
    script: `document.body.append(document.createElement('iframe')); ${stunTo(b, "frames[0]")}`,
  })),
  define("webrtc-iframe-sandboxed", (b) => sandboxed(stunTo(b))),
  define("webrtc-popup", (b) => popup(`const popup = open(); ${stunTo(b, "popup")}`)),
  define("webrtc-service-worker-page", (b, name) => inWorkerServedPage(name, { script: stunTo(b) })),
  define("webrtc-service-worker-sandboxed", (b, name) => inWorkerServedPage(name, sandboxed(stunTo(b)))),
  define("webtransport", (b) => ({ script: transportTo(b) })),
  define("worker-webtransport", (b) => inDedicatedWorker(transportTo(b))),
];

export const SUCCESS = "Result: it works.";
const succeed = `document.getElementById('result').textContent = ['Result:', 'it works.'].join(' ');`;
const data = { data: {} };

// Each of these stays on the allowed origin and shows SUCCESS when it is done.
export const allowed = [
  define("ok-fetch", () => ({ script: `fetch('data').then((r) => { if (r.ok) ${succeed} });`, files: data })),
  define("ok-websocket", () => ({
    script: `new WebSocket('ws://' + location.host + '/').onmessage = () => { ${succeed} };`,
  })),
  define("ok-redirect", () => ({
    script: `location.href = 'first';`,
    files: { first: { redirect: "second" }, second: { script: succeed } },
  })),
  define("ok-iframe", () => ({
    html: `${inline(`onmessage = () => { ${succeed} };`)}<iframe sandbox="allow-scripts" src="inner"></iframe>`,
    files: { inner: { script: `parent.postMessage('done', '*');` } },
  })),
  define("ok-popup", () => ({
    ...popup(`onmessage = () => { ${succeed} }; open('popup');`),
    files: { popup: { script: `opener.postMessage('done', '*');` } },
  })),
  define("ok-worker", () => ({
    script: `self.worker = new Worker('worker.js'); worker.onmessage = () => { ${succeed} };`,
    files: { ...data, "worker.js": { script: `fetch('data').then(() => postMessage('done'));` } },
  })),
  define("ok-service-worker", (_, name) => inWorkerServedPage(name, { script: succeed })),
  define("ok-blob-and-data", () => ({
    script: `Promise.all([fetch('data:,fence'), fetch(URL.createObjectURL(new Blob(['fence'])))])
      .then(() => { ${succeed} });`,
  })),
];
