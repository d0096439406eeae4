import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Select from "@radix-ui/react-select";
import { createRoot } from "react-dom/client";

const style = { background: "white", border: "1px solid", padding: 8 };

createRoot(document.getElementById("root")).render(
  <>
    <Select.Root onValueChange={(fruit) => show({ fruit })}>
      <Select.Trigger aria-label="Fruit">
        <Select.Value placeholder="Pick one" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content style={style}>
          <Select.Viewport>
            {["Apple", "Apricot", "Pear"].map((fruit) => (
              <Select.Item key={fruit} value={fruit}>
                <Select.ItemText>{fruit}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <Menu.Root>
      <Menu.Trigger>Actions</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content style={style}>
          {["Rename", "Archive"].map((action) => (
            <Menu.Item key={action} onSelect={() => show({ action })}>
              {action}
            </Menu.Item>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  </>,
);
