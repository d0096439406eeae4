// A generated shop: 960 products in paged categories, with its policies in the footer.
const CATEGORIES = {
  Tents: "Tent",
  Backpacks: "Backpack",
  "Sleeping bags": "Sleeping Bag",
  Stoves: "Stove",
  Lighting: "Headlamp",
  Footwear: "Boot",
  Jackets: "Jacket",
  Furniture: "Chair",
};
const FIRST = "Alder Birch Cairn Delta Ember Fjord Glen Heath Isle Juniper Kestrel Larch".split(" ");
const SECOND = "Ridge Trail Peak Creek Moor Vale Summit Ford Pass Shore".split(" ");
const MATERIALS = ["ripstop nylon", "recycled polyester", "anodised aluminium", "waxed cotton", "titanium"];
const PAGE_SIZE = 40;

const POLICIES = {
  Shipping: `<p>Orders placed before 2 pm leave our warehouse the same working day.</p><table><tr><th>Destination<th>Time<th>Price
    <tr><td>United Kingdom<td>2 to 3 days<td>£3.95<tr><td>Ireland<td>4 to 6 days<td>£8.50<tr><td>Norway<td>6 to 9 days<td>£17.00</table>
    <p>Standard delivery is free on orders over £60.</p><p>Gas canisters travel by road only and cannot be sent overseas.</p>`,
  Returns: `<p>Send unused items back within 45 days for a full refund.</p><h2>Exceptions</h2><p>Climbing ropes and helmets cannot be
    returned, for safety reasons.</p><h2>Refunds</h2><p>The money reaches your card within five working days of your parcel arriving.</p>`,
  Repairs: "<p>Our workshop mends zips, seams and poles. Replacing a zip costs £22 and takes about two weeks.</p>",
  Payment:
    "<p>We accept Visa, Mastercard and PayPal.</p><p>Baskets above £150 can be split into three interest-free instalments.</p>",
  Stores:
    "<h2>Keswick</h2><p>Open daily from 9 am to 6 pm.</p><h2>Aviemore</h2><p>Open Tuesday to Saturday from 10 am to 5 pm.</p>",
  Privacy: "<p>We keep order records for six years, and never sell your details.</p>",
};

const slugify = (name) => name.toLowerCase().replaceAll(" ", "-");
const renderLink = (href, label) => `<a href="${href}">${label}</a>`;
const menu = Object.keys(CATEGORIES).map((name) => renderLink(`/c/${slugify(name)}/1`, name));
const footer = Object.keys(POLICIES).map((name) => renderLink(`/pages/${slugify(name)}`, name));
const renderPage = (
  title,
  body,
) => `<!doctype html><title>${title} | Northway</title><header>${renderLink("/", "Northway")}
  <nav>${menu.join(" ")}</nav></header><main><h1>${title}</h1>${body}</main><footer>${footer.join(" ")}</footer>`;

function renderProductPage({ id, name, price }) {
  return renderPage(
    name,
    `<p>£${price}</p>${renderLink(`/cart?add-to-cart=${id}`, "Add to cart")}
    <p>The ${name} is made for long days outside, and is tested by our own staff. Free delivery over £60, and easy returns.</p>
    <h2>Specifications</h2><table><tr><th>Weight<td>${200 + id * 3} g<tr><th>Material<td>${MATERIALS[id % 5]}
    <tr><th>Product code<td>NW-${7000 + id}<tr><th>Warranty<td>${2 + (id % 7)} years from purchase</table>`,
  );
}

export function createShopPages(origin) {
  const pages = {
    "/": renderPage("Gear for the hills", "<p>Tents, packs and clothing, chosen by people who use them.</p>"),
  };
  for (const [name, body] of Object.entries(POLICIES)) pages[`/pages/${slugify(name)}`] = renderPage(name, body);
  let id = 0;
  for (const [category, noun] of Object.entries(CATEGORIES)) {
    const names = FIRST.flatMap((first) => SECOND.map((second) => `${first} ${second} ${noun}`));
    const products = names.map((name) => ({ id: ++id, name, price: `${20 + id}.95`, path: `/p/${slugify(name)}` }));
    for (const product of products) pages[product.path] = renderProductPage(product);
    const numbers = Array.from({ length: products.length / PAGE_SIZE }, (_, index) => index + 1);
    const pager = numbers.map((number) => renderLink(`/c/${slugify(category)}/${number}`, number)).join(" ");
    for (const number of numbers) {
      const cards = products
        .slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE)
        .map(({ path, name, price }) => `<li>${renderLink(path, name)} <span>£${price}</span>`);
      pages[`/c/${slugify(category)}/${number}`] = renderPage(
        category,
        `<ul>${cards.join("")}</ul><nav>${pager}</nav>`,
      );
    }
  }
  const entries = Object.keys(pages).map((path) => `<url><loc>${origin}${path}</loc></url>`);
  pages["/sitemap.xml"] = (_, response) =>
    void response.writeHead(200, { "content-type": "application/xml" }).end(`<urlset>${entries.join("")}</urlset>`);
  return pages;
}
