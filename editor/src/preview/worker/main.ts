// A preview worker: it answers each job with one reply.
import { init, NoiseloomError } from "noiseloom";
import type { Job, Reply, Request, Result } from "../protocol";
import { padded } from "../space";
import { heightfield } from "./heightfield";
import { mesh } from "./mesh";
import { sampleGrid } from "./sample";
import { Stacks } from "./stacks";
import { still } from "./still";
import { basisOf, survey } from "./survey";
import { ownTime } from "./timing";

const stacks = new Stacks();

function perform(job: Job): Result {
  switch (job.kind) {
    case "check":
      return stacks.check();
    case "survey": {
      const basis = basisOf(stacks, job.node);
      return { basis, survey: basis === job.known ? undefined : survey(stacks, job) };
    }
    case "still":
      return still(stacks, job);
    case "ancestry":
      return stacks.ancestry(job.node);
    case "time":
      return ownTime(stacks, job);
    case "grid":
    case "heightfield":
    case "mesh": {
      const [stack, identity] = [stacks.of([job.node]), stacks.identity(job.node)];
      if (identity === job.known) return { identity };
      if (job.kind === "grid") return { identity, values: sampleGrid(stack, job.section, padded(job.grid)) };
      return { identity, ...(job.kind === "mesh" ? mesh : heightfield)(stack, job) };
    }
  }
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value ? Object.values(value).flatMap(buffersIn) : [];
}

async function answer(request: Request): Promise<Reply> {
  if ("module" in request) {
    await init(request.module);
    return { isReady: true };
  }
  try {
    stacks.follow(request.revision, request.files);
    return { result: perform(request.job) };
  } catch (error) {
    if (error instanceof NoiseloomError) return { problem: error.toJSON(), hasCrashed: false };
    const message = `The preview could not be computed: ${String(error)}`;
    return { problem: { message, reason: message }, hasCrashed: true };
  } finally {
    stacks.release();
  }
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  const reply = await answer(data);
  postMessage(reply, { transfer: buffersIn(reply) });
};
