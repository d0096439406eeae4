import type { ComponentChildren, VNode } from "preact";
import type { Collection as Saved } from "../../sdk/collection.ts";
import { Empty, useTitle } from "../ui/components.tsx";
import { Icon } from "../ui/icon.tsx";
import { DeleteButton, ErrorAlert, type FieldGetter, FormButton, FormField } from "./forms.tsx";
import { useAction, useAsyncData } from "./service.ts";

/** Runs an operation on an item, and then reloads the collection. */
export type MutateItem = (operation: () => Promise<unknown>) => void;

interface CollectionProps<Item> {
  /** The body type is unknown because the service validates it. */
  resource: Saved<unknown, Item>;
  title: string;
  singular: string;
  description: string;
  /** The form's fields below the name, empty for a new item. */
  renderFields(item?: Item): ComponentChildren;
  createBody(getField: FieldGetter, form: HTMLFormElement): unknown;
  renderSummary(item: Item): ComponentChildren;
  renderActions(item: Item, mutate: MutateItem): ComponentChildren;
}

/** Lists, creates, edits and deletes an owner's named resources. */
export function Collection<Item extends { name: string }>(props: CollectionProps<Item>): VNode {
  const { resource, title, singular, description, renderFields, createBody, renderSummary, renderActions } = props;
  const plural = title.toLowerCase();
  const { value: items, error, reload } = useAsyncData((signal) => resource.list({ signal }), [resource]);
  const action = useAction();
  useTitle(title);
  const save = async (getField: FieldGetter, form: HTMLFormElement): Promise<void> => {
    await resource.put(getField("name") ?? "", await createBody(getField, form));
    reload();
  };
  const create = async (getField: FieldGetter, form: HTMLFormElement): Promise<void> => {
    if (items?.some(({ name }) => name === getField("name")))
      throw new Error(`A ${singular} named "${getField("name")}" already exists. Edit it, or choose another name.`);
    await save(getField, form);
  };
  const remove = ({ name }: Item): Promise<void> => resource.delete(name).then(reload);
  return (
    <div class="page">
      <div class="heading">
        <div class="grow">
          <h1>{title}</h1>
          <p class="muted">{description}</p>
        </div>
        <FormButton
          label={
            <>
              <Icon name="plus" /> New {singular}
            </>
          }
          variant="primary"
          title={`New ${singular}`}
          submitLabel="Save"
          onSubmit={create}
        >
          <FormField label="Name" name="name" required />
          {renderFields()}
        </FormButton>
      </div>
      <ErrorAlert>{action.error ?? error}</ErrorAlert>
      {items?.length === 0 && <Empty title={`No ${plural} yet`} />}
      <ul class="entries" aria-label={title} aria-busy={action.isBusy}>
        {items?.map((item) => (
          <li key={item.name} class="entry">
            <div class="entry-summary">{renderSummary(item)}</div>
            <div class="row">
              {renderActions(item, (operation) => action.run(() => operation().finally(reload)))}
              <FormButton label="Edit" variant="ghost" title={`Edit ${item.name}`} submitLabel="Save" onSubmit={save}>
                <input type="hidden" name="name" value={item.name} />
                {renderFields(item)}
              </FormButton>
              <DeleteButton variant="ghost danger" title={`Delete ${item.name}?`} onSubmit={() => remove(item)}>
                <p>This cannot be undone.</p>
              </DeleteButton>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}
