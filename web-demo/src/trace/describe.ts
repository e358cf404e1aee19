// Puts a trace's steps and messages into sentences.

import { formatBytes } from "../format.ts";
import { ANY_SOURCE, ANY_TAG } from "./model.ts";
import type { Message, Receive, Step } from "./model.ts";

export function describeReceive({ source, tag }: Receive): string {
  const from = source === ANY_SOURCE ? "any rank" : source;
  return `from ${from}, ${tag === ANY_TAG ? "any tag" : `tag ${tag}`}`;
}

export function describeContents({ bytes, tag, sendCall }: Message): string {
  const label = tag === null ? `inside ${sendCall?.name ?? "a collective"}` : `tag ${tag}`;
  return `${formatBytes(bytes)}, ${label}`;
}

function describeMatch(message: Message): string {
  const { from, to } = message;
  const what = `the message from rank ${from} (${describeContents(message)})`;
  if (message.arrived === null) return `Rank ${to} receives ${what}.`;
  const next = message.rendezvous ? " It answers that the data can come." : "";
  return Number.isFinite(message.enters)
    ? `Match: rank ${to} takes ${what} out of its unexpected queue.${next}`
    : `Match: rank ${to} had posted a receive for ${what}.${next}`;
}

function describeCancel({ rank, message, receive }: Step, isSimulated: boolean): string {
  if (receive) return `The cancel wins: rank ${rank} takes back its posted receive.`;
  if (message?.fate === "withdrawn") {
    return `Rank ${rank} cancels its send, and will win: nothing matches it first.`;
  }
  if (message?.fate === "matched") return `The cancel loses: rank ${message.to} matches first.`;
  if (message || !isSimulated) return `Rank ${rank} cancels a request.`;
  return `The cancel loses: rank ${rank}'s request has already matched.`;
}

export function describeStep(step: Step, isSimulated: boolean): string {
  const { kind, rank, call, message, receive } = step;
  if (kind === "start") return "The ranks start.";
  if (kind === "end") return "The trace ends.";
  if (kind === "cancel") return describeCancel(step, isSimulated);
  if (kind === "post" && receive)
    return `Rank ${rank} posts a receive ${describeReceive(receive)}.`;
  if (!message) return `Rank ${rank} calls ${call?.name}.`;
  const [{ from, to }, contents] = [message, describeContents(message)];
  switch (kind) {
    case "send":
      return message.rendezvous
        ? `Rank ${from} announces a message (${contents}) to rank ${to}, and keeps the data: a rendezvous.`
        : `Rank ${from} sends a message (${contents}) to rank ${to}.`;
    case "arrive":
      return `The ${message.rendezvous ? "announcement" : "message"} from rank ${from} reaches rank ${to}. No posted receive fits, so it is unexpected.`;
    case "answer":
      return `Rank ${from} hears rank ${to}'s answer, and sends the data.`;
    case "deliver":
      return `Rank ${to} has the data (${contents}). The rendezvous is over.`;
    case "withdraw":
      return `The cancel wins: rank ${from}'s message leaves rank ${to}'s unexpected queue.`;
    default:
      return describeMatch(message);
  }
}
