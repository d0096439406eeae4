import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";

document.getElementById("root").innerHTML = `<form>
  <sl-input name="name" label="Name"></sl-input>
  <sl-textarea name="about" label="About"></sl-textarea>
  <sl-select name="team" label="Team"><sl-option value="red">Red team</sl-option><sl-option value="blue">Blue team</sl-option></sl-select>
  <sl-radio-group name="shift" label="Shift"><sl-radio value="early">Early</sl-radio><sl-radio value="late">Late</sl-radio></sl-radio-group>
  <sl-checkbox name="agreed">I agree</sl-checkbox> <sl-switch name="alerts">Alerts</sl-switch>
  <sl-details summary="More">Shifts start on Monday.</sl-details>
  <sl-button type="submit">Join</sl-button> <sl-button id="help">Help</sl-button>
</form><sl-dialog label="Help">Ask at the desk. <sl-button slot="footer" id="thanks">Thanks</sl-button></sl-dialog>`;

const [form, dialog] = document.querySelectorAll("form, sl-dialog");
form.addEventListener("submit", (event) => {
  event.preventDefault();
  show(Object.fromEntries(new FormData(form)));
});
document.getElementById("help").addEventListener("click", () => dialog.show());
document.getElementById("thanks").addEventListener("click", () => dialog.hide().then(() => show({ helped: true })));
