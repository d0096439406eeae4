import { serveDirectory } from "../../../src/client/local/serve-directory.ts";
import { startSite } from "../../../src/client/testing/index.ts";
import { REAL_SITES, unpackSite } from "../../support/real-sites.ts";
import { createFestivalPages } from "./festival.ts";
import { createHelpCenterPages } from "./help-center.ts";
import { createShopPages } from "./shop.ts";

const PACKAGED = {
  ...REAL_SITES,
  sqlite: { packages: ["sqlite3-doc"], root: "sqlite3" },
  apache: { packages: ["apache2-doc"], root: "apache2-doc/manual", start: "/en/index.html" },
  django: { packages: ["python-django-doc"], root: "python-django-doc/html" },
  flask: { packages: ["python-flask-doc"], root: "python-flask-doc/html" },
  german: { packages: ["debian-reference-de"], root: "../debian-reference", start: "/index.de.html" },
};
const GENERATED = { shop: createShopPages, help: createHelpCenterPages, festival: createFestivalPages };

/** Serves the site called `name` in the question sets, on loopback. */
export async function serveSite(name) {
  const packaged = PACKAGED[name];
  const site = await (packaged ? serveDirectory(unpackSite(packaged)) : startSite());
  if (!packaged) Object.assign(site.pages, GENERATED[name](site.origin));
  return { ...site, startUrl: site.origin + (packaged?.start ?? "/") };
}
