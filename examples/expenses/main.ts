import { createInterface } from "node:readline";
import { ACCOUNT, startPortal } from "./portal.ts";

const portal = await startPortal(8790);
console.log(`The portal is at ${portal.origin}. Sign in as "${ACCOUNT.user}" with "${ACCOUNT.password}".`);
console.log('Type "code" for the second factor, "lapse" to end the login, or "lose" to drop the next confirmation.');

for await (const line of createInterface({ input: process.stdin })) {
  const command = line.trim().toLowerCase();
  if (command === "code") console.log(ACCOUNT.totp.generate());
  if (command === "lapse") portal.endSessions();
  if (command === "lose") portal.loseNextConfirmation();
}
