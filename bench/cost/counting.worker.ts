// The standard Worker, with a route that returns the number of SQLite rows changed by a run, the Gate and D1.
import { createAmbit } from "../../src/worker/index.ts";

const ambit = createAmbit();
const CHANGES = "SELECT total_changes() AS rows";

const withRowCount = (Base) =>
  class extends Base {
    countRows() {
      return this.ctx.storage.sql.exec(CHANGES).one().rows;
    }
  };

export const RunObject = withRowCount(ambit.RunObject);
export const GateObject = withRowCount(ambit.GateObject);
export const { ProfileObject, ScheduleObject } = ambit;

export default {
  async fetch(request, env, ctx) {
    const [, route, id] = new URL(request.url).pathname.split("/");
    if (route !== "rows") return ambit.fetch(request, env, ctx);
    return Response.json({
      run: await env.RUN.getByName(id).countRows(),
      gate: await env.GATE.getByName("gate").countRows(),
      d1: await env.DB.prepare(CHANGES).first("rows"),
    });
  },
};
