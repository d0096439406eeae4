import { render, type VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../ui/components.tsx";
import { Logo } from "../ui/icon.tsx";
import { Home } from "./home.tsx";
import { Profiles } from "./profiles.tsx";
import { RunPage } from "./run-page.tsx";
import { Schedules } from "./schedules.tsx";
import { createClient, ServiceContext } from "./service.ts";
import { clearSavedKey, readSavedKey, SignIn } from "./sign-in.tsx";
import { Strategies } from "./strategies.tsx";

const SECTIONS = [
  { name: "runs", title: "Runs", Page: Home },
  { name: "profiles", title: "Profiles", Page: Profiles },
  { name: "strategies", title: "Strategies", Page: Strategies },
  { name: "schedules", title: "Schedules", Page: Schedules },
] as const;

function Console(): VNode {
  const [key, setKey] = useState(readSavedKey);
  const [hash, setHash] = useState(location.hash);
  const main = useRef<HTMLElement>(null);
  const signOut = (): void => {
    clearSavedKey();
    setKey(undefined);
  };
  const service = useMemo(() => (key ? createClient(key, signOut) : undefined), [key]);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setHash(location.hash);
      scrollTo(0, 0);
      main.current?.focus({ preventScroll: true });
    });
  }, []);
  if (!service) return <SignIn onKey={setKey} />;

  const [, name, id] = /^#\/(\w+)(?:\/(\w+))?/.exec(hash) ?? [];
  const section = SECTIONS.find((item) => item.name === name) ?? SECTIONS[0];
  return (
    <ServiceContext.Provider value={service}>
      <header class="site-header">
        <Logo />
        <nav aria-label="Sections">
          {SECTIONS.map((item) => (
            <a key={item.name} href={`#/${item.name}`} aria-current={item === section ? "page" : undefined}>
              {item.title}
            </a>
          ))}
        </nav>
        <div class="row">
          <a class="button ghost" href="/docs">
            API
          </a>
          <Button class="ghost" onClick={signOut}>
            Forget key
          </Button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {name === "runs" && id ? <RunPage key={id} id={id} /> : <section.Page />}
      </main>
    </ServiceContext.Provider>
  );
}

render(<Console />, document.body);
