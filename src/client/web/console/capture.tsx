import type { VNode } from "preact";
import type { Run } from "../../../contract/run.ts";
import type { Ambit } from "../../sdk/index.ts";
import { FormButton, toRequestList } from "./forms.tsx";
import { navigateTo, useService } from "./service.ts";

export async function startCapture({ profiles }: Ambit, name: string): Promise<void> {
  navigateTo("runs", (await profiles.capture(name)).runId);
}

/** A run's allowed origins are immutable, so adding one restarts the capture. */
export function AllowOrigin({ run: { profile: name = "" }, origin }: { run: Run; origin: string }): VNode {
  const service = useService();
  const allow = async (): Promise<void> => {
    const { origins, resourceOrigins, allowWrites, loginUrl, loginOrigins, signedIn } =
      await service.profiles.get(name);
    await service.profiles.put(name, {
      origins,
      loginUrl,
      signedIn,
      resourceOrigins: toRequestList(resourceOrigins),
      allowWrites: toRequestList(allowWrites),
      loginOrigins: [...loginOrigins, origin],
    });
    await startCapture(service, name);
  };
  const title = `Allow ${origin}?`;
  return (
    <FormButton label="Allow" variant="ghost" title={title} submitLabel="Allow and start again" onSubmit={allow}>
      <p>It is added to the login origins of {name}, which are allowed only during sign-in.</p>
    </FormButton>
  );
}
