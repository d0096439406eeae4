import type { DeliveryOptions } from "../outbox/delivery-channel.ts";
import { Outbox } from "../outbox/outbox.ts";
import type { RunDependencies } from "./run-dependencies.ts";
import type { RunHook } from "./run-hook.ts";

interface RunNotifierDependencies
  extends RunDependencies<"env" | "record" | "journal" | "lifecycle" | "scheduleAlarm"> {
  options: DeliveryOptions;
  kv: SyncKvStorage;
}

/** Sends a run's status changes to every delivery channel that has an address in the run's attachments. */
export function createRunNotifier(dependencies: RunNotifierDependencies): RunHook {
  const { env, options, kv, record, journal, lifecycle, scheduleAlarm } = dependencies;
  const outbox = new Outbox({ kv, env, options, onAttempt: (event) => journal.append(event), onChange: scheduleAlarm });
  const from = { owner: record.owner, serviceOrigin: record.spec.serviceOrigin };
  return {
    onEvent(event) {
      if (event.type !== "status") return;
      for (const [to, channel] of Object.entries(options.deliveryChannels)) {
        const address = record.attachments[to];
        if (typeof address !== "string") continue;
        const notification = channel.createNotification(event, lifecycle.toRun(), record.spec);
        if (notification)
          outbox.enqueue({ to, lane: to, from, address, body: notification.body }, notification.delayMs);
      }
    },
    getDueAt: () => outbox.dueAt,
    onAlarm: () => outbox.flush(),
  };
}
