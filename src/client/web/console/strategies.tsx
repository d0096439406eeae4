import type { VNode } from "preact";
import type { JsonObject } from "../../../contract/request.ts";
import type { Strategy } from "../../../contract/strategy.ts";
import { formatCount } from "../../../util/strings.ts";
import { Checkbox } from "../ui/components.tsx";
import { formatJson, stripScheme } from "../ui/format.ts";
import { Collection } from "./collection.tsx";
import { type FieldGetter, FormButton, FormField, parseJsonField } from "./forms.tsx";
import { navigateTo, useService } from "./service.ts";

type SavedStrategy = Strategy & { name: string };

const EXAMPLE: Strategy = {
  origins: ["https://example.com"],
  steps: [
    { tool: "goto", input: { url: "https://example.com/" } },
    { expect: { selector: "h1" }, save: "heading" },
  ],
};

function renderFields(saved?: SavedStrategy): VNode {
  const json = formatJson({ ...(saved ?? EXAMPLE), name: undefined });
  return <FormField label="Strategy" name="strategy" value={json} rows={16} required />;
}

const createBody = (getField: FieldGetter): unknown => parseJsonField("The strategy", getField("strategy"));

function renderSummary({ name, description, origins = [], steps }: SavedStrategy): VNode {
  const details = [description, [origins].flat().map(stripScheme).join(", "), formatCount(steps.length, "step")];
  return (
    <>
      <strong>{name}</strong>
      <p>{details.filter(Boolean).join(" · ")}</p>
    </>
  );
}

function RunStrategy({ strategy: { name, inputSchema, steps } }: { strategy: SavedStrategy }): VNode {
  const { runs } = useService();
  const emptyInput = Object.fromEntries(Object.keys(inputSchema?.properties ?? {}).map((key) => [key, ""]));
  const start = async (getField: FieldGetter): Promise<void> => {
    const input = parseJsonField("The input", getField("input")) as JsonObject;
    const request = { strategy: name, input, profile: getField("profile"), dryRun: getField("dryRun") === "on" };
    navigateTo("runs", (await runs.start({ ...request, watch: "none" })).id);
  };
  return (
    <FormButton label="Run" title={`Run ${name}`} submitLabel="Start" onSubmit={start}>
      <FormField label="Input" name="input" value={formatJson(emptyInput)} rows={6} />
      <FormField label="Profile" name="profile" hint="The saved login to use, if any." />
      {steps.some(({ commit }) => commit) && (
        <Checkbox label="Dry run: stop before the commit step" name="dryRun" defaultChecked />
      )}
    </FormButton>
  );
}

export function SaveAsStrategy({ runId }: { runId: string }): VNode {
  const { runs, strategies } = useService();
  const save = async (getField: FieldGetter): Promise<void> => {
    await strategies.put(getField("name") ?? "", await runs.draftStrategy(runId));
    navigateTo("strategies");
  };
  return (
    <FormButton label="Save as strategy" title="Save these steps as a strategy" submitLabel="Save" onSubmit={save}>
      <FormField label="Name" name="name" hint="It replaces any strategy of that name." required />
    </FormButton>
  );
}

export function Strategies(): VNode {
  const description = "Fixed steps that check their own result, and run with no model.";
  const renderActions = (strategy: SavedStrategy): VNode => <RunStrategy strategy={strategy} />;
  const content = { description, renderFields, createBody, renderSummary, renderActions };
  return <Collection resource={useService().strategies} title="Strategies" singular="strategy" {...content} />;
}
